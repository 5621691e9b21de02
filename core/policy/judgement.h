#pragma once

#include "core/policy/decide.h"
#include "core/policy/memory.h"

namespace nodgate::policy {

/// As the agent sees it.
enum class Way { Sent, Received };

/// Adds `other` to `decision`: the stricter verdict wins, and the findings of both are kept.
void combine(Decision& decision, Decision other);

/// Gathers one decision from rules and findings.
class Judgement {
public:
    /// `host` is the other party: a host, an MCP server's name, or empty.
    Judgement(const Policy& policy, const Context& context, std::string_view host);

    const Policy& policy() const { return m_policy; }
    const std::string& host() const { return m_host; }
    bool atProvider() const { return m_provider; }
    bool seeksSecrets() const;
    bool seeksInjection() const { return m_policy.inspect.injectionMode() != InspectMode::Off; }
    inspect::Options scanOptions() const;
    /// The context's memory, or else one that lasts for this action.
    Memory& memory() { return m_context.memory != nullptr ? *m_context.memory : m_ownMemory; }

    /// What rules say. The first ruling gives the route, and the reason unless something is stricter.
    void addRuling(Decision decision);
    void add(Decision decision) { combine(m_decision, std::move(decision)); }
    void weigh(const std::vector<Finding>& findings, Way way);
    /// Marks an action that reaches out, and that a raised threat level therefore holds back.
    void markOutgoing() { m_outgoing = true; }
    Decision finish();

private:
    static constexpr const char* unruled = "inspect";

    bool isExempt(const Finding& finding) const;

    const Policy& m_policy;
    const Context& m_context;
    std::string m_host;
    bool m_provider;
    bool m_outgoing = false;
    Memory m_ownMemory;
    Decision m_decision{Verdict::Allow, unruled, "Nothing in it is restricted."};
};

} // namespace nodgate::policy
