#pragma once

#include "app/daemon/browser/browser_session.h"
#include "app/daemon/credentials/live_secrets.h"
#include "app/daemon/firewall/guard.h"
#include "app/daemon/gateway/container_gateway.h"
#include "core/supervisor/threat.h"

namespace nodgate::server {

/// A live run's firewall: its gate, the guards of a wrapped MCP server and of a browser, and the policy and
/// threat level that they obey.
class GateSession {
public:
    struct Handlers {
        /// The gate serves. Called once, with the certificate that the agent must trust.
        std::function<void(const std::string& caCertificate)> ready;
        /// The firewall cannot be kept up. The agent has no network from then on.
        std::function<void(const Error&)> failed;
    };
    using Applied = std::function<void(const Failure& failure)>;

    /// With no `listener`, the gate makes ready and then waits for serveOn().
    GateSession(Services& services, Journal& journal, const Plan& plan, Fd listener, Fd helperDoor,
                std::string token, Handlers handlers);
    ~GateSession();

    void serveOn(Fd listener);
    /// While paused, new requests get no verdict.
    void setPaused(bool paused);
    /// Ends the gate after the agent, giving results that are on their way a moment to arrive.
    void close(loop::Callback closed);

    /// Null where the run has none.
    BrowserSession* browser() { return m_browser ? &*m_browser : nullptr; }
    const Permissions& permissions() const { return m_permissions; }
    /// `done` comes once the receipt is stored and open connections obey the new policy.
    void changePolicy(Permissions next, const std::string& by, const Applied& done);
    void lowerThreat(const std::string& by, const Applied& done);
    /// `done` comes once the gate refuses the port that the REST API now has.
    void tellApiPort(Applied done);

private:
    Guard::Handlers handlersFor(Guard& guard, loop::Callback ended);
    Json policyMessage() const;
    Json configuration() const;
    void startGate();
    void passToGate(const char* type, const Fd& socket);
    void gateEnded();
    void stdioEnded();
    Guard::Handlers browserHandlers();
    void addBrowser();
    void gateReady();
    void handle(Guard& guard, const Json& message);
    /// Tells the approval queue which grants apply, and ends those for this run.
    void enrol();
    void pushPolicy(Applied done);
    void acknowledge(Guard& guard);
    void acknowledgeAll(Guard& guard);
    void updateHold();
    void gateSynced();
    void closeIfIdle();
    void finishClosing();
    supervisor::ThreatLevel threatLevel() const;
    void weigh(const Json& findings, const std::string& host);
    void publishThreat();

    Services& m_services;
    Journal& m_journal;
    const Plan& m_plan;
    Permissions m_permissions;
    supervisor::Threat m_threat;
    Fd m_listener;
    std::optional<rpc::Channel> m_hatch; ///< To a gate that waits for its listener.
    Fd m_helperDoor;
    std::string m_token;
    Handlers m_handlers;
    Json m_authority; ///< Kept so that a restarted gate signs with the CA that the agent trusts.
    int m_restarts = 0;
    std::int64_t m_lastNumber = 0;

    bool m_paused = false;
    int m_changes = 0; ///< Of policy, under way.
    /// For each `policy` message that a worker has yet to answer, a share in that change.
    std::map<Guard*, std::deque<std::shared_ptr<Applied>>> m_unanswered;

    loop::Callback m_closed;
    bool m_stdioFarewell = false;
    bool m_synced = false; ///< All that the gate knew when the agent ended has arrived.
    bool m_replyWaited = false;
    loop::Timer m_closeTimer;
    Guard m_gate;
    Guard m_stdio;
    Guard m_browserGuard;
    std::optional<BrowserSession> m_browser;
    LiveSecrets m_secrets{m_journal, m_plan, m_permissions,
                          [this](Json message) { m_gate.send("secrets", std::move(message)); }};
    ContainerGateway m_containers{m_services.paths, m_journal, m_plan, m_permissions.policy};
    loop::Lifetime m_lifetime;
};

} // namespace nodgate::server
