#pragma once

#include "app/daemon/firewall/gate_session.h"
#include "app/daemon/planning/agent_setup.h"
#include "app/daemon/remote/outpost.h"
#include "app/daemon/terminal/console.h"

namespace nodgate::server {

/// A run's processes, from launch to exit. The helper hands out a listening socket; the gate comes up
/// on it; only then do the set-up command and the agent start.
class Execution {
public:
    struct Handlers {
        /// The set-up command has begun, or the agent where there is none.
        loop::Callback started;
        loop::Callback outputStored;
        /// The run must be stopped, since it can no longer be supervised.
        std::function<void(const std::string& cause)> mustStop;
        /// Called once, last. `failure` is set where the agent never started.
        std::function<void(int status, const Failure& failure)> ended;
        Outpost::Reports far;
    };

    Execution(Services& services, Journal& journal, const Plan& plan, const runtime::Request& request,
              Handlers handlers);

    Console& console() { return m_console; }
    /// Only while it is running.
    GateSession& gate() { return *m_gate; }
    bool hasGate() const { return m_gate.has_value(); }
    bool running() const { return m_started && !m_exited; }
    bool paused() const { return m_paused; }
    /// Whether a process with these ancestors is the agent's.
    bool owns(const std::vector<pid_t>& ancestors) const;
    std::optional<pid_t> root() const { return m_helper->root(); }
    /// [{host, inside}], once the run has started.
    const Json& publishedPorts() const { return m_ports; }

    bool settingUp() const { return !m_setup.empty(); }
    /// After `ended`: what took the agent away, unless it ended by itself or was stopped.
    std::string loss() const { return m_agentStarted && m_stopStep == 0 ? m_helper->loss() : ""; }

    void pause();
    void resume();
    /// SIGTERM now, SIGHUP after a second for shells, and SIGKILL after three.
    void stop();

private:
    void handle(const rpc::Message& message);
    void helperListens(std::int64_t port);
    void openGate(Fd listener);
    void gateReady(const GateAddress& address);
    void processStarted();
    void setupEnded(std::int64_t status);
    void abortStart(const Error& error);
    void escalate();
    void helperEnded(int status);

    Services& m_services;
    Journal& m_journal;
    const Plan& m_plan;
    Handlers m_handlers;
    Console m_console;
    runtime::Launch m_launch;
    std::string m_setup; ///< Empty once it has ended well.
    Json m_agentLaunch;
    std::unique_ptr<Helper> m_helper;
    std::optional<GateSession> m_gate;
    std::optional<std::int64_t> m_gatePort;

    Json m_ports = Json::array();
    bool m_started = false;
    bool m_agentStarted = false;
    bool m_exited = false;
    Failure m_failure;
    bool m_paused = false;
    int m_stopStep = 0;
    loop::Timer m_startDeadline;
    loop::Timer m_stopTimer;
};

} // namespace nodgate::server
