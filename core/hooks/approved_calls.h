#pragma once

#include "core/base/json.h"

#include <chrono>
#include <deque>

namespace nodgate::hooks {

/// MCP calls that the user has approved at the hook, and that may yet come through the proxy.
class ApprovedCalls {
public:
    using Time = std::chrono::steady_clock::time_point;

    static constexpr auto lifetime = std::chrono::minutes(1);
    static constexpr std::size_t mostCalls = 64;

    /// `grounds` says why it asked. An answer covers no other grounds.
    void add(const Json& message, const std::string& grounds, Time now);
    /// Whether the same tool was approved with the same arguments. Each answer is taken once.
    bool take(const Json& message, const std::string& grounds, Time now);
    void clear() { m_calls.clear(); }

private:
    std::deque<std::pair<std::string, Time>> m_calls;
};

} // namespace nodgate::hooks
