#include "app/daemon/execution.h"

#include "core/base/digest.h"
#include "runtimes/process/tree.h"

#include <csignal>

namespace nodgate::server {
namespace {

constexpr int startLimitMs = 60'000;

} // namespace

Execution::Execution(Services& services, Journal& journal, const Plan& plan, const runtime::Request& request,
                     Handlers handlers)
    : m_services(services), m_journal(journal), m_plan(plan), m_handlers(std::move(handlers)),
      m_console(services, journal, plan.size, plan.echo, {m_handlers.outputStored, m_handlers.mustStop}),
      m_launch(plan.runtime->prepare(request)), m_startDeadline([this] {
          abortStart(cannotStart("the run did not start within a minute", "Run `nodgate doctor`."));
      }),
      m_stopTimer([this] { escalate(); }) {
    auto [ours, theirs] = socketPair();
    const int terminal = m_console.pty().slaveFd();
    std::vector<int> descriptors{terminal, terminal, m_errors.fd(), theirs.get()};
    for (const Fd& descriptor : m_launch.descriptors) {
        descriptors.push_back(descriptor.get());
    }
    m_helper.emplace(m_launch.helperCommand, runtime::Environment(), descriptors);
    m_launch.descriptors.clear();
    m_console.pty().closeSlave();
    m_helperEnded.emplace(m_helper->endedFd(), loop::Watch::Until::Readable, [this] { helperEnded(); });
    m_link.emplace(std::move(ours),
                   loop::Link::Handlers{.message = [this](const rpc::Message& message) { handle(message); },
                                        .closed = [] {}});
    m_startDeadline.start(startLimitMs);
}

void Execution::handle(const rpc::Message& message) {
    // Once the agent runs beside it, nothing that the helper says is trusted.
    if (m_started || m_failure) {
        return;
    }
    const std::string& type = message.head["type"].str();
    if (type == "listening" && !m_exited) {
        openGate(message.head["port"].integer());
    } else if (type == "started") {
        m_started = true;
        m_startDeadline.stop();
        m_handlers.started();
    } else if (type == "failed") {
        m_failure = rpc::errorFromJson(message.head["error"]);
    }
}

void Execution::openGate(std::int64_t port) {
    // On the host, every local user can reach the port.
    const std::string token = m_plan.runtime->isolated() ? "" : randomHex(16);
    GateSession::Handlers handlers{
        .ready =
            [this, port, token](const std::string& certificate) {
                try {
                    m_link->send(setUpAgent(m_plan, m_launch, {port, token, certificate}, m_journal.run()));
                } catch (const std::exception& error) {
                    abortStart(asError(error));
                }
            },
        .failed =
            [this](const Error& error) {
                m_started ? m_handlers.mustStop(error.what()) : abortStart(error);
            }};
    try {
        m_gate.emplace(m_services, m_journal, m_plan, m_link->takeAttached(), token, std::move(handlers));
    } catch (const std::exception& error) {
        abortStart(asError(error));
    }
}

void Execution::abortStart(const Error& error) {
    if (!m_exited && !m_failure) {
        m_failure = error;
        runtime::killDescendants(m_helper->pid());
        ::kill(m_helper->pid(), SIGKILL);
    }
}

void Execution::helperEnded() {
    m_helperEnded.reset();
    m_startDeadline.stop();
    m_stopTimer.stop();
    const int status = m_helper->wait();
    m_exited = true;
    m_frozen.reset();
    m_link->read();
    m_console.finish();
    if (!m_started && !m_failure) {
        const std::string message = m_errors.text();
        m_failure = cannotStart("the " + m_plan.runtime->name() + " did not start, so nothing was run: " +
                                    (message.empty() ? "exit status " + std::to_string(status) : message),
                                m_plan.runtime->remedyFor(message));
    }
    const auto report = [this, status] { m_handlers.ended(status, m_failure); };
    m_gate ? m_gate->close(report) : report();
}

bool Execution::owns(pid_t process) const {
    return !m_exited && runtime::isDescendant(process, m_helper->pid());
}

void Execution::pause() {
    if (running() && !paused()) {
        m_gate->setPaused(true);
        m_frozen = runtime::freezeDescendants(m_helper->pid());
    }
}

void Execution::resume() {
    if (running() && paused()) {
        runtime::thawDescendants(m_helper->pid(), *std::exchange(m_frozen, std::nullopt));
        m_gate->setPaused(false);
    }
}

void Execution::stop() {
    if (!m_started) {
        abortStart(cannotStart("the run was stopped before its agent started"));
    } else if (!m_exited && m_stopStep == 0) {
        // An agent that is being stopped gets nothing more through.
        m_gate->setPaused(true);
        escalate();
    }
}

void Execution::escalate() {
    const pid_t root = m_helper->pid();
    switch (m_stopStep++) {
    case 0:
        runtime::signalDescendants(root, SIGTERM);
        runtime::signalDescendants(root, SIGCONT);
        m_stopTimer.start(1000);
        break;
    case 1:
        runtime::signalDescendants(root, SIGHUP);
        m_stopTimer.start(2000);
        break;
    case 2:
        runtime::killDescendants(root);
        m_stopTimer.start(2000);
        break;
    default:
        ::kill(root, SIGKILL);
    }
}

} // namespace nodgate::server
