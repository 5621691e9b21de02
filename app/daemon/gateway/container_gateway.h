#pragma once

#include "app/daemon/planning/plan.h"
#include "app/daemon/run/journal.h"

namespace nodgate::server {

class EngineCall;

/// The daemon's half of a run's container gateway. It starts the engine for the gate, with arguments of
/// its own making, and passes on what that prints unread.
class ContainerGateway {
public:
    using Tell = std::function<void(Json answer)>;

    ContainerGateway(const Paths& paths, Journal& journal, const Plan& plan, const policy::Policy& policy)
        : m_paths(paths), m_journal(journal), m_plan(plan), m_policy(policy) {}
    ContainerGateway(const ContainerGateway&) = delete;
    ContainerGateway& operator=(const ContainerGateway&) = delete;
    ~ContainerGateway();

    /// Takes a `post` message with the job `engine`.
    void handle(const Json& message, const Tell& tell);
    /// Ends all that is under way, with a receipt for each command.
    void endAll(const std::string& why);

private:
    struct Visit {
        std::shared_ptr<EngineCall> call;
        std::int64_t request = 0; ///< For a command that has no last receipt yet.
    };

    void start(const Json& message, const Tell& tell);
    void noteEnd(Visit& visit, const std::string& how, Json detail);
    Json guardedPaths() const;

    const Paths& m_paths;
    Journal& m_journal;
    const Plan& m_plan;
    const policy::Policy& m_policy; ///< Whichever is in force.
    std::map<std::string, Visit> m_visits;
    loop::Lifetime m_lifetime;
};

/// None where the policy keeps the gateway closed.
std::vector<runtime::Control> gatewayControls(const Plan& plan, const policy::Policy& policy);

} // namespace nodgate::server
