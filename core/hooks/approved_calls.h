#pragma once

#include "core/base/json.h"

#include <chrono>
#include <deque>

namespace nodgate::hooks {

/// Calls that were let through at the hook, and that may be seen again on their way.
class ApprovedCalls {
public:
    using Time = std::chrono::steady_clock::time_point;

    static constexpr auto lifetime = std::chrono::minutes(1);
    static constexpr std::size_t mostCalls = 64;

    /// `call` says what the answer covers. The order of its members does not matter.
    void add(const Json& call, Time now);
    /// Whether the same was approved. Each answer is taken once.
    bool take(const Json& call, Time now);
    void clear() { m_calls.clear(); }

private:
    std::deque<std::pair<std::string, Time>> m_calls;
};

} // namespace nodgate::hooks
