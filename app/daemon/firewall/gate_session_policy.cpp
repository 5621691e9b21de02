// What the firewall obeys, and how that changes while a run is live.

#include "app/daemon/firewall/gate_session.h"
#include "app/daemon/planning/identities.h"
#include "core/base/digest.h"

namespace nodgate::server {

using supervisor::ThreatLevel;

Json GateSession::policyMessage() const {
    const policy::Policy& rules = m_permissions.policy;
    return Json::object(
        {{"policy", policy::toJson(m_plan.runtime->isolated() ? policy::forIsolatedRun(rules) : rules)},
         {"trust", m_permissions.trust + m_permissions.userTrust},
         {"secrets", m_secrets.secrets()},
         {"narrowed", threatLevel() >= ThreatLevel::Narrow}});
}

void GateSession::enrol() {
    grants::Standing standing{.run = m_journal.run(), .narrowed = threatLevel() >= ThreatLevel::Narrow};
    for (const Source& source : m_plan.sources) {
        standing.repos.push_back(grants::repositoryOf(source.folder));
    }
    m_services.approvals.enrol(std::move(standing));
}

/// Requests are held until every worker has answered. By then each has withdrawn those that it
/// judged otherwise under the old policy, so no old verdict is given out under the new.
void GateSession::pushPolicy(Applied done) {
    ++m_changes;
    updateHold();
    enrol();
    const auto change = std::make_shared<Applied>([this, done = std::move(done)](const Failure& failure) {
        --m_changes;
        updateHold();
        done(failure);
    });
    for (Guard* guard : {&m_gate, &m_stdio, &m_browserGuard}) {
        if (guard->alive()) {
            m_unanswered[guard].push_back(change);
            guard->send("policy", policyMessage());
        }
    }
    if (change.use_count() == 1) {
        (*change)(std::nullopt);
    }
}

void GateSession::tellApiPort(Applied done) {
    if (m_gate.alive()) {
        m_unanswered[&m_gate].push_back(std::make_shared<Applied>(std::move(done)));
        m_gate.send("api", Json::object({{"api_port", m_services.apiPort}}));
    } else {
        done(std::nullopt);
    }
}

void GateSession::acknowledge(Guard& guard) {
    if (auto& waiting = m_unanswered[&guard]; !waiting.empty()) {
        const std::shared_ptr<Applied> change = std::move(waiting.front());
        waiting.pop_front();
        if (change.use_count() == 1) {
            (*change)(m_gate.alive() ? std::nullopt
                                     : std::optional(refused("the run's gate ended as the policy changed",
                                                             "`nodgate show` says what became of the run.")));
        }
    }
}

void GateSession::acknowledgeAll(Guard& guard) {
    while (!m_unanswered[&guard].empty()) {
        acknowledge(guard);
    }
}

void GateSession::changePolicy(Permissions next, const std::string& by, const Applied& done) {
    const std::string text = policy::canonicalText(next.policy);
    const Event event{.kind = "policy",
                      .summary = "The policy is now " + next.policyName,
                      .by = by,
                      .detail = Json::object(
                          {{"delegation", delegateToRun(m_services, m_services.keyOfChain(m_journal.run()),
                                                        m_journal.run(), m_plan, next)}})};
    ++m_changes;
    updateHold();
    const auto stored = [this, next = std::move(next), version = sha256Hex(text),
                         done](const std::string& failure) {
        if (failure.empty()) {
            m_permissions = next;
            m_journal.hooks().update(Json::object({{"policy", next.policyName},
                                                   {"policy_origin", next.origin()},
                                                   {"policy_version", version},
                                                   {"mode", next.modeName()},
                                                   {"controls", m_plan.controls(next)}}));
            publishThreat();
            pushPolicy(done);
        } else {
            done(unstorable("the policy stays as it was", failure));
        }
        --m_changes;
        updateHold();
    };
    m_journal.changePolicy(
        text, event, [alive = m_lifetime.token(), stored, done](const std::string& failure, std::int64_t) {
            alive.expired() ? done(refused("the run has ended")) : stored(failure);
        });
}

ThreatLevel GateSession::threatLevel() const {
    const policy::Policy& policy = m_permissions.policy;
    return policy.mode == policy::Mode::Audit ? m_threat.level({}, {})
                                              : m_threat.level(policy.threat.narrow, policy.threat.pause);
}

void GateSession::publishThreat() {
    m_journal.hooks().update(Json::object(
        {{"threat", supervisor::threatName(threatLevel())}, {"threat_score", m_threat.score()}}));
}

void GateSession::weigh(const Json& findings, const std::string& host) {
    const ThreatLevel before = threatLevel();
    bool rose = false;
    for (const Json& finding : findings.items()) {
        rose = m_threat.add(Finding::fromJson(finding), host) || rose;
    }
    if (!rose) {
        return;
    }
    const ThreatLevel level = threatLevel();
    if (level != before) {
        m_journal.add({.kind = "threat",
                       .summary = "The threat level rose to " + std::string(supervisor::threatName(level)),
                       .by = "nodgate",
                       .detail = Json::object({{"level", supervisor::threatName(level)},
                                               {"score", m_threat.score()},
                                               {"findings", findings}})});
    }
    publishThreat();
    if (level >= ThreatLevel::Narrow && before < ThreatLevel::Narrow) {
        pushPolicy([](const Failure&) {});
    }
    if (level == ThreatLevel::Pause) {
        m_journal.hooks().pause("nodgate", "Paused by the threat level");
    }
}

void GateSession::lowerThreat(const std::string& by, const Applied& done) {
    const auto stored = [this, done](const std::string& failure) {
        if (!failure.empty()) {
            done(unstorable("the threat level stays as it was", failure));
            return;
        }
        m_threat = supervisor::Threat();
        publishThreat();
        pushPolicy(done);
    };
    m_journal.add({.kind = "threat",
                   .summary = "The threat level was lowered to normal",
                   .by = by,
                   .detail = Json::object({{"level", "normal"}, {"score", 0}})},
                  [alive = m_lifetime.token(), stored, done](const std::string& failure, std::int64_t) {
                      alive.expired() ? done(refused("the run has ended")) : stored(failure);
                  });
}

} // namespace nodgate::server
