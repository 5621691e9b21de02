#pragma once

#include "core/policy/policy.h"
#include "core/proxy/failure.h"

#include <chrono>
#include <deque>
#include <map>

namespace nodgate::proxy {

/// What a run has used of `network.limits`. Use is counted by host pattern, so it outlives a change
/// of policy.
class Budgets {
public:
    using Time = std::chrono::steady_clock::time_point;

    struct Cost {
        bool request = false;
        std::uint64_t sent = 0;
        std::uint64_t received = 0;
    };

    /// Counts the cost, unless a limit refuses it.
    std::optional<Failure> spend(const std::vector<policy::Limit>& limits, const std::string& host,
                                 const Cost& cost, Time now = std::chrono::steady_clock::now());

private:
    struct Use {
        std::deque<Time> requests; ///< Of the last minute.
        std::uint64_t sent = 0;
        std::uint64_t received = 0;
    };

    static std::optional<Failure> excess(const policy::Limit& limit, const Use& use, const Cost& cost);

    std::map<std::pair<std::string, std::string>, Use> m_uses;
};

} // namespace nodgate::proxy
