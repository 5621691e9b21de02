#include "app/daemon/run/execution.h"

#include "app/daemon/run/helper_process.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "runtimes/process/tree.h"

#include <algorithm>
#include <array>
#include <csignal>

namespace nodgate::server {

Execution::Execution(Services& services, Journal& journal, const Plan& plan, const runtime::Request& request,
                     Handlers handlers)
    : m_services(services), m_journal(journal), m_plan(plan), m_handlers(std::move(handlers)),
      m_console(services, journal, plan, {m_handlers.outputStored, m_handlers.mustStop}),
      m_launch(plan.runtime->prepare(request)), m_setup(request.options.setup), m_startDeadline([this] {
          abortStart(cannotStart("the run did not start within " +
                                     std::to_string(m_launch.startLimitSeconds) + " seconds",
                                 "Run `nodgate doctor`."));
      }),
      m_stopTimer([this] { escalate(); }) {
    std::vector<runtime::Port> ports = request.options.ports;
    std::vector<runtime::Listener> listeners;
    if (plan.runtime->isolated()) {
        listeners = runtime::listenOn(ports);
        std::ranges::transform(listeners, ports.begin(), &runtime::Listener::port);
    }
    for (const runtime::Port& port : ports) {
        m_ports.push(Json::object({{"host", port.host}, {"inside", port.inside}}));
    }
    if (plan.stdio) {
        m_launch.stdio = std::move(plan.stdio->serverEnd);
    }
    Helper::Handlers ours{.message = [this](const rpc::Message& message) { handle(message); },
                          .ended = [this](int status) { helperEnded(status); }};
    if (plan.runtime->elsewhere()) {
        m_helper = std::make_unique<Outpost>(journal, request, m_launch, m_console.pty(),
                                             std::move(listeners), std::move(ours), m_handlers.far);
    } else {
        m_helper = std::make_unique<HelperProcess>(m_launch, m_console.pty(), std::move(listeners),
                                                   plan.runtime->isolated(), std::move(ours));
        // The gate makes ready while the sandbox does. A wrapped server's client is not read so early.
        if (m_launch.socket.empty() && !plan.stdio) {
            openGate({});
        }
    }
    m_startDeadline.start(m_launch.startLimitSeconds * 1000);
}

void Execution::handle(const rpc::Message& message) {
    // Once the agent runs beside it, nothing that the helper says is trusted.
    if (m_agentStarted || m_failure) {
        return;
    }
    const std::string& type = message.head["type"].str();
    if (type == "listening" && !m_gatePort) {
        helperListens(message.head["port"].integer());
    } else if (type == "started") {
        processStarted();
    } else if (type == "finished" && !m_setup.empty()) {
        setupEnded(message.head["status"].integer(-1));
    } else if (type == "failed") {
        m_failure = rpc::errorFromJson(message.head["error"]);
    }
}

void Execution::helperListens(std::int64_t port) {
    if (Fd listener = m_helper->takeListener()) {
        m_gatePort = port;
        m_gate ? m_gate->serveOn(std::move(listener)) : openGate(std::move(listener));
    }
}

void Execution::openGate(Fd listener) {
    // On the host, every local user can reach the port.
    const std::string token = m_plan.runtime->isolated() ? "" : randomHex(16);
    GateSession::Handlers handlers{.ready =
                                       [this, token](const std::string& certificate) {
                                           gateReady({m_gatePort.value_or(0), token, certificate});
                                       },
                                   .failed =
                                       [this](const Error& error) {
                                           m_started ? m_handlers.mustStop(error.what()) : abortStart(error);
                                       }};
    try {
        m_gate.emplace(m_services, m_journal, m_plan, std::move(listener), m_helper->takeGateDoor(), token,
                       std::move(handlers));
    } catch (const std::exception& error) {
        abortStart(asError(error));
    }
}

void Execution::gateReady(const GateAddress& address) {
    try {
        m_agentLaunch = setUpAgent(m_plan, m_launch, address, m_journal.run());
        m_helper->launch(m_setup.empty() ? m_agentLaunch
                                         : setupLaunch(m_plan, m_launch, m_agentLaunch, m_setup));
    } catch (const std::exception& error) {
        abortStart(asError(error));
    }
}

void Execution::processStarted() {
    m_agentStarted = m_setup.empty();
    if (!std::exchange(m_started, true)) {
        m_startDeadline.stop();
        m_handlers.started();
    } else if (paused()) {
        m_helper->freeze(); // The pause came between the set-up command and the agent.
    }
    if (!m_agentStarted) {
        m_journal.add({.kind = "setup",
                       .summary = "Setting up: " + elided(m_journal.masker().mask(m_setup), 200),
                       .by = "nodgate",
                       .detail = Json::object({{"command", m_setup}})});
    }
}

void Execution::setupEnded(std::int64_t status) {
    const std::string outcome = "set-up command ended with status " + std::to_string(status);
    m_journal.add({.kind = "setup",
                   .summary = "The " + outcome,
                   .by = "nodgate",
                   .detail = Json::object({{"exit_code", status}})});
    if (m_stopStep > 0) {
        abortStart(stoppedEarly());
    } else if (status != 0) {
        abortStart(cannotStart("the " + outcome + ", so the agent was not started",
                               "`nodgate transcript " + m_journal.run() + "` shows its output."));
    } else {
        m_setup.clear();
        m_journal.hooks().update(Json::object({{"setup_due", false}}));
        m_helper->launch(m_agentLaunch);
    }
}

void Execution::abortStart(const Error& error) {
    if (!m_exited && !m_failure) {
        m_failure = error;
        m_helper->kill();
    }
}

void Execution::helperEnded(int status) {
    m_startDeadline.stop();
    m_stopTimer.stop();
    m_exited = true;
    m_paused = false;
    m_console.finish();
    if (!m_agentStarted && !m_failure) {
        const std::string errors = m_helper->errors();
        const std::string how =
            m_started ? " ended before the agent started: " : " did not start, so nothing was run: ";
        m_failure = m_stopStep > 0
                        ? stoppedEarly()
                        : cannotStart("the " + m_plan.runtime->name() + how +
                                          (errors.empty() ? "exit status " + std::to_string(status) : errors),
                                      m_plan.runtime->remedyFor(errors));
    }
    const auto report = [this, status] { m_handlers.ended(status, m_failure); };
    m_gate ? m_gate->close(report) : report();
}

bool Execution::owns(const std::vector<pid_t>& ancestors) const {
    const std::optional<pid_t> root = m_helper->root();
    return root && std::ranges::count(ancestors, *root) > 0;
}

void Execution::pause() {
    if (running() && !paused()) {
        m_gate->setPaused(true);
        m_paused = true;
        m_helper->freeze();
    }
}

void Execution::resume() {
    if (running() && paused()) {
        m_helper->thaw();
        m_paused = false;
        m_gate->setPaused(false);
    }
}

void Execution::stop() {
    if (m_exited && m_gate) {
        m_gate->setPaused(true); // It no longer waits for an answer about the last reply.
    }
    if (!m_started) {
        abortStart(stoppedEarly());
    } else if (!m_exited && m_stopStep == 0) {
        // An agent that is being stopped gets nothing more through.
        m_gate->setPaused(true);
        escalate();
    }
}

void Execution::escalate() {
    const int step = m_stopStep++;
    constexpr std::array signals{SIGTERM, SIGHUP, SIGKILL};
    if (step >= std::ssize(signals) || !m_helper->signal(signals.at(step))) {
        m_helper->kill();
        return;
    }
    if (step == 0) {
        m_helper->signal(SIGCONT);
    }
    m_stopTimer.start(step == 0 ? 1000 : 2000);
}

} // namespace nodgate::server
