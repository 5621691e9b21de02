#include "core/proxy/budgets.h"

#include "core/policy/decide.h"

#include <set>

namespace nodgate::proxy {

std::optional<Failure> Budgets::excess(const policy::Limit& limit, const Use& use, const Cost& cost) {
    const auto past = [](std::uint64_t total, const std::optional<std::int64_t>& most) {
        return most && std::cmp_greater(total, *most);
    };
    const auto spent = [&](std::int64_t most, const std::string& how) {
        return Failure{403, limit.id,
                       "This is past the run's budget of " + std::to_string(most) + " bytes " + how + " " +
                           limit.host + ". Do without it, or ask the user to raise the budget."};
    };
    if (past(use.sent + cost.sent, limit.bytesSent)) {
        return spent(*limit.bytesSent, "sent to");
    }
    // A request needs room for at least a byte of its reply.
    if (past(use.received + (cost.request ? 1 : cost.received), limit.bytesReceived)) {
        return spent(*limit.bytesReceived, "received from");
    }
    if (cost.request && past(use.requests.size() + 1, limit.requestsPerMinute)) {
        return Failure{429, limit.id,
                       "This is past the run's limit of " + std::to_string(*limit.requestsPerMinute) +
                           " requests a minute to " + limit.host + ".",
                       "Wait a minute, then send it again."};
    }
    return std::nullopt;
}

std::optional<Failure> Budgets::spend(const std::vector<policy::Limit>& limits, const std::string& host,
                                      const Cost& cost, Time now) {
    std::set<Use*> uses; // Limits with one pattern share a count.
    for (const policy::Limit& limit : limits) {
        if (!policy::hostMatches(limit.host, host)) {
            continue;
        }
        Use& use = m_uses[{limit.host, limit.perRun ? "" : host}];
        while (!use.requests.empty() && now - use.requests.front() >= std::chrono::minutes(1)) {
            use.requests.pop_front();
        }
        if (auto refusal = excess(limit, use, cost)) {
            // A download that was cut has spent the budget, or it could be begun again for ever.
            use.received += cost.received;
            return refusal;
        }
        uses.insert(&use);
    }
    for (Use* use : uses) {
        use->requests.insert(use->requests.end(), cost.request ? 1 : 0, now);
        use->sent += cost.sent;
        use->received += cost.received;
    }
    return std::nullopt;
}

} // namespace nodgate::proxy
