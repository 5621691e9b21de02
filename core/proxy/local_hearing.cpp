#include "core/proxy/local_hearing.h"

#include "core/proxy/local_subject.h"

namespace nodgate::proxy {

LocalHearing::LocalHearing(Services& services, LocalAction local, OnRuling onRuling)
    : m_services(services), m_local(std::move(local)), m_attempt{std::move(m_local.action)},
      m_decision(services.judge.decide(m_attempt)), m_onRuling(std::move(onRuling)) {
    submit();
}

LocalHearing::~LocalHearing() {
    m_services.daemon->cancel(m_id);
}

void LocalHearing::submit() {
    m_id = m_services.daemon->submit(describeLocal(m_attempt.action, m_local.via, m_local.cwd, m_decision, {},
                                                   m_services.concealer(m_decision.findings)),
                                     *this);
}

void LocalHearing::onVerdict(const Json& verdict) {
    Ruling ruling{m_id, verdict["audit"].boolean()};
    const bool allow = verdict["allow"].boolean();
    if (!allow || (m_decision.verdict == Verdict::Deny && !ruling.audited)) {
        const auto either = [&](const char* key, const std::string& own) {
            return allow || verdict[key].str().empty() ? own : verdict[key].str();
        };
        ruling.refusal = {403, either("rule", m_decision.rule), either("reason", m_decision.reason),
                          verdict["note"].str()};
    }
    ruling.decision = std::move(m_decision);
    std::exchange(m_onRuling, {})(std::move(ruling));
}

void LocalHearing::onPolicy() {
    policy::Decision now = m_services.judge.decide(m_attempt);
    const bool same = now.verdict == m_decision.verdict && now.rule == m_decision.rule;
    m_decision = std::move(now);
    if (!same) {
        m_services.daemon->cancel(m_id, "the policy changed");
        submit();
    }
}

std::string refusalText(const Failure& refusal) {
    return "nodgate denied this (" + refusal.rule + "): " + refusal.reason +
           (refusal.advice.empty() ? "" : " The user's note: " + refusal.advice);
}

} // namespace nodgate::proxy
