#pragma once

#include "core/proxy/services.h"

namespace nodgate::proxy {

/// How a hearing ended.
struct Ruling {
    std::int64_t id = 0;
    bool audited = false; ///< It passes only because the run is in audit mode.
    policy::Decision decision;
    std::optional<Failure> refusal;
};

/// What the agent is told of an action that may not go ahead: the daemon's grounds, or else the decision's.
Failure refusalIn(const Json& verdict, const policy::Decision& decision);

/// Puts a decision to the daemon, which stores its receipt and answers an ask. Dropping a hearing
/// withdraws it.
class Hearing final : public DaemonLink::Waiter {
public:
    /// It may drop the hearing.
    using OnRuling = std::function<void(Ruling)>;

    /// `subject` and `attempt` must outlive the hearing.
    Hearing(Services& services, const Subject& subject, const Attempt& attempt, policy::Decision decision,
            OnRuling onRuling);
    Hearing(const Hearing&) = delete;
    Hearing& operator=(const Hearing&) = delete;
    ~Hearing() override;

    bool asks() const { return m_decision.verdict == Verdict::Ask; }

private:
    void submit();
    std::string showDrifts();
    void onVerdict(const Json& verdict) override;
    void onPolicy() override;

    Services& m_services;
    const Subject& m_subject;
    const Attempt& m_attempt;
    policy::Decision m_decision;
    OnRuling m_onRuling;
    std::int64_t m_id = 0;
    std::vector<std::string> m_shownDrifts; ///< The digests that an answer accepts.
};

} // namespace nodgate::proxy
