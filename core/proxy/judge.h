#pragma once

#include "core/policy/decide.h"
#include "core/policy/memory.h"
#include "core/proxy/budgets.h"
#include "core/proxy/settings.h"

#include <set>

namespace nodgate::proxy {

struct Attempt {
    Action action;
    std::string unreadable; ///< For a reply: why the rest of it cannot be scanned.
};

/// Holds what policy::decide() needs for one run: the policy in force, and its context.
class Judge {
public:
    /// Throws a bad-input Error for pins that cannot be read.
    explicit Judge(const Settings& settings);

    /// Values that were known stay known.
    void change(const Settings& settings);
    void watchFor(const std::vector<Secret>& secrets);
    const policy::Policy& policy() const { return m_policy; }
    bool narrowed() const { return m_narrowed; }
    const inspect::Known& known() const { return m_known; }
    bool reportsEverySecret() const {
        return m_policy.inspect.secretsMode() != policy::InspectMode::Off && m_policy.inspect.exempt.empty();
    }

    policy::Decision decide(const Attempt& attempt);
    /// As if `commands.default` were allow.
    policy::Decision decideByRules(const Attempt& attempt);
    /// Why something that was let through on the `earlier` decision may not go on under this policy.
    std::optional<Failure> revoked(const Attempt& attempt, const policy::Decision& earlier) const;
    /// Counts the cost, unless it is past a limit.
    std::optional<Failure> spend(const std::string& host, const Budgets::Cost& cost);
    /// The same for bytes that are under way, which audit mode does not cut.
    std::optional<Failure> spendMidway(const std::string& host, const Budgets::Cost& cost);

    /// Null where the host has not spoken MCP.
    mcp::Session* session(const std::string& server) const;
    /// The server's pins, where they have changed since the last call.
    std::optional<Json> newPins(const std::string& server);

private:
    policy::Decision decideIn(const policy::Context& context, const Attempt& attempt) const;

    policy::Policy m_policy;
    std::optional<policy::Policy> m_byRules; ///< Made at first use.
    bool m_narrowed = false;
    inspect::Known m_known;
    std::set<std::string> m_watched;
    policy::Memory m_memory;
    Budgets m_budgets;
    std::map<std::string, mcp::Pins> m_storedPins;
};

inline bool isPlainlyAllowed(const policy::Decision& decision) {
    return decision.verdict == Verdict::Allow && decision.findings.empty() && decision.redactions.empty();
}

} // namespace nodgate::proxy
