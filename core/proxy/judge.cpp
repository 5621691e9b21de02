#include "core/proxy/judge.h"

#include "core/policy/ceiling.h"

#include <algorithm>

namespace nodgate::proxy {

Judge::Judge(const Settings& settings) {
    change(settings);
    for (const Canary& canary : settings.canaries) {
        m_known.addCanary(canary.name, canary.value);
    }
    for (const auto& [server, pins] : settings.pins.members()) {
        m_storedPins[server] = mcp::Pins::fromJson(pins);
        m_memory.sessions[server] =
            std::make_shared<mcp::Session>(m_storedPins[server], inspect::Options{.known = &m_known});
    }
}

void Judge::change(const Settings& settings) {
    m_policy = settings.policy;
    m_byRules.reset();
    m_narrowed = settings.narrowed;
    watchFor(settings.secrets);
}

void Judge::watchFor(const std::vector<Secret>& secrets) {
    for (const Secret& secret : secrets) {
        if (m_watched.insert(secret.value).second) {
            m_known.addSecret(secret.env, secret.value);
        }
    }
}

policy::Decision Judge::decideIn(const policy::Context& context, const Attempt& attempt) const {
    policy::Decision decision = policy::decide(m_policy, context, attempt.action);
    if (attempt.unreadable.empty()) {
        return decision;
    }
    policy::Decision rest =
        policy::decideOnReceived(m_policy, std::get<HttpResponse>(attempt.action).url.endpoint.host,
                                 {{"unscannable", "body-encoding", "body", attempt.unreadable}});
    if (rest.verdict > decision.verdict) {
        std::swap(rest, decision);
    }
    decision.findings.insert(decision.findings.end(), rest.findings.begin(), rest.findings.end());
    return decision;
}

policy::Decision Judge::decide(const Attempt& attempt) {
    return decideIn({&m_known, &m_memory, m_narrowed}, attempt);
}

policy::Decision Judge::decideByRules(const Attempt& attempt) {
    if (!m_byRules) {
        m_byRules = policy::withoutCommandDefaults(m_policy);
    }
    return policy::decide(*m_byRules, {&m_known, &m_memory, m_narrowed}, attempt.action);
}

std::optional<Failure> Judge::revoked(const Attempt& attempt, const policy::Decision& earlier) const {
    const policy::Decision now = decideIn({&m_known, nullptr, m_narrowed}, attempt);
    const bool answered = now.verdict == Verdict::Ask && earlier.verdict == Verdict::Ask;
    if (now.verdict != Verdict::Allow && !answered && m_policy.mode != policy::Mode::Audit) {
        return Failure{403, now.rule, "The policy has changed. " + now.reason};
    }
    if (now.route != earlier.route || (earlier.privateListed && !now.privateListed)) {
        return Failure{403, std::string(policy::privateRule),
                       "The policy has changed, and no longer leads to this address. Connect again."};
    }
    return std::nullopt;
}

std::optional<Failure> Judge::spend(const std::string& host, const Budgets::Cost& cost) {
    const auto& limits = m_policy.network.limits;
    return limits.empty() ? std::nullopt : m_budgets.spend(limits, host, cost);
}

std::optional<Failure> Judge::spendMidway(const std::string& host, const Budgets::Cost& cost) {
    auto refusal = spend(host, cost);
    return m_policy.mode == policy::Mode::Audit ? std::nullopt : std::move(refusal);
}

mcp::Session* Judge::session(const std::string& server) const {
    const auto found = m_memory.sessions.find(server);
    return found != m_memory.sessions.end() ? found->second.get() : nullptr;
}

std::optional<Json> Judge::newPins(const std::string& server) {
    const mcp::Session* current = session(server);
    if (current == nullptr || current->pins() == m_storedPins[server]) {
        return std::nullopt;
    }
    m_storedPins[server] = current->pins();
    return current->pins().toJson();
}

} // namespace nodgate::proxy
