#pragma once

#include "app/daemon/credentials/credentials.h"
#include "app/daemon/run/journal.h"

namespace nodgate::server {

/// Keeps a live run's logins fresh: before they expire, and when its gate says that one was refused.
class LiveSecrets {
public:
    /// `send` gives the gate a `secrets` message. `permissions` are those in force.
    LiveSecrets(Journal& journal, const Plan& plan, const Permissions& permissions,
                std::function<void(Json)> send);

    /// The members `secrets` and `broker` of the gate's settings.
    Json secrets() const;
    Json settings() const;
    /// Takes the gate's `broker` message.
    void handle(const Json& message);

private:
    void catchUp();
    void renewWhatIsDue();
    void schedule(std::int64_t leastMs);
    void noteProblem(const SharedLogin& login);

    Journal& m_journal;
    const Plan& m_plan;
    const Permissions& m_permissions;
    std::function<void(Json)> m_send;
    std::string m_lastProblem;
    loop::Timer m_timer;
    loop::Lifetime m_lifetime;
};

} // namespace nodgate::server
