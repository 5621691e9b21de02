#include "core/proxy/hearing.h"

#include <algorithm>

namespace nodgate::proxy {

Failure refusalIn(const Json& verdict, const policy::Decision& decision) {
    const auto either = [&verdict](const char* key, const std::string& own) {
        return verdict["allow"].boolean() || verdict[key].str().empty() ? own : verdict[key].str();
    };
    return {403, either("rule", decision.rule), either("reason", decision.reason), verdict["note"].str()};
}

Hearing::Hearing(Services& services, const Subject& subject, const Attempt& attempt,
                 policy::Decision decision, OnRuling onRuling)
    : m_services(services), m_subject(subject), m_attempt(attempt), m_decision(std::move(decision)),
      m_onRuling(std::move(onRuling)) {
    submit();
}

Hearing::~Hearing() {
    m_services.daemon->cancel(m_id);
}

void Hearing::submit() {
    const Concealer concealer = m_services.concealer(m_decision.findings);
    rpc::Message message = describeRequest(m_subject, m_attempt, m_decision, concealer);
    const auto* request = std::get_if<HttpRequest>(&m_attempt.action);
    if (const Clearance* cover = request != nullptr ? m_services.clearances.covering(m_subject.sender.lineage,
                                                                                     m_decision, *request)
                                                    : nullptr) {
        message.head.set("verdict", "allow").set("covered", cover->name).set("headers", nullptr);
        message.body.clear();
    } else if (const std::string diffs = showDrifts(); !diffs.empty()) {
        // A call of the changed tool stays in view below them.
        const bool isCall = m_subject.parent == 0;
        message.body =
            (concealer.text(diffs) + (isCall ? message.body : "")).substr(0, Concealer::previewBytes);
        message.head.set("body_size",
                         isCall ? diffs.size() + message.head["body_size"].integer() : diffs.size());
    }
    m_id = m_services.daemon->submit(std::move(message), *this);
}

std::string Hearing::showDrifts() {
    m_shownDrifts.clear();
    const mcp::Session* session = m_services.judge.session(m_subject.realHost);
    if (!asks() || session == nullptr ||
        std::ranges::count(m_decision.findings, "definition-drift", &Finding::id) == 0) {
        return {};
    }
    std::string diffs;
    for (const mcp::Drift& drift : session->drifts()) {
        if (diffs.size() < Concealer::previewBytes) {
            diffs += drift.diff + "\n";
            m_shownDrifts.push_back(drift.digest);
        }
    }
    return diffs;
}

void Hearing::onVerdict(const Json& verdict) {
    const bool audit = verdict["audit"].boolean();
    const bool allow = verdict["allow"].boolean();
    const bool stands =
        m_decision.verdict == Verdict::Deny && (!audit || m_decision.rule == policy::privateRule);
    Ruling ruling{m_id, audit};
    if (!allow || stands) {
        ruling.refusal = refusalIn(verdict, m_decision);
    }
    if (allow && stands && m_subject.parent == 0) {
        m_services.daemon->report(
            m_id, {.error = m_subject.hidingHost(m_decision.reason), .rule = m_decision.rule});
    }
    if (allow && !audit && !m_shownDrifts.empty()) {
        for (const std::string& digest : m_shownDrifts) {
            m_services.judge.session(m_subject.realHost)->accept(digest);
        }
        m_services.storePins(m_subject);
    }
    ruling.decision = std::move(m_decision);
    std::exchange(m_onRuling, {})(std::move(ruling));
}

void Hearing::onPolicy() {
    policy::Decision now = m_services.judge.decide(m_attempt);
    const bool same = now.verdict == m_decision.verdict && now.rule == m_decision.rule &&
                      now.route == m_decision.route && now.privateListed == m_decision.privateListed;
    m_decision = std::move(now);
    if (!same) {
        m_services.daemon->cancel(m_id, "the policy changed");
        submit();
    }
}

} // namespace nodgate::proxy
