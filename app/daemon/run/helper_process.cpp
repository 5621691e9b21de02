#include "app/daemon/run/helper_process.h"

#include "core/rpc/unix_socket.h"
#include "runtimes/process/tree.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace nodgate::server {
namespace {

/// How long an engine has to remove its container.
constexpr int enginePatienceMs = 15'000;

bool stillLives(const Fd& process) {
    pollfd ended{process.get(), POLLIN, 0};
    return process && ::poll(&ended, 1, 0) == 0;
}

} // namespace

HelperProcess::HelperProcess(runtime::Launch& launch, runtime::Pty& terminal,
                             std::vector<runtime::Listener> listeners, bool gatesCommands, Handlers handlers)
    : m_launch(launch), m_terminal(terminal), m_listeners(std::move(listeners)),
      m_gatesCommands(gatesCommands), m_handlers(std::move(handlers)), m_patience([this] { killCommand(); }) {
    m_launch.socket.empty() ? startInheriting() : startConnecting();
    m_commandEnded.emplace(m_command->endedFd(), loop::Watch::Until::Readable, [this] { commandEnded(); });
}

HelperProcess::~HelperProcess() {
    stopListening();
}

void HelperProcess::startInheriting() {
    auto [ours, theirs] = socketPair();
    std::vector<int> descriptors{m_terminal.slaveFd(), m_terminal.slaveFd(), m_errors.fd(), theirs.get()};
    for (const Fd& descriptor : m_launch.descriptors) {
        descriptors.push_back(descriptor.get());
    }
    m_command.emplace(m_launch.helperCommand, m_launch.commandEnvironment, descriptors);
    m_launch.descriptors.clear();
    handOver(std::move(ours), false);
}

void HelperProcess::startConnecting() {
    m_door = rpc::listenAt(m_launch.socket);
    m_knock.emplace(m_door.get(), loop::Watch::Until::Readable, [this] { accept(); });
    m_command.emplace(m_launch.helperCommand, m_launch.commandEnvironment,
                      std::vector<int>{-1, -1, m_errors.fd()});
}

void HelperProcess::accept() {
    Fd socket(::accept4(m_door.get(), nullptr, nullptr, SOCK_CLOEXEC));
    stopListening();
    // Where anything fails here, the socket closes, and the helper ends with its container.
    ucred peer{};
    socklen_t size = sizeof peer;
    if (::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == ::geteuid()) {
        m_peer = peer.pid;
        m_peerHandle.reset(static_cast<int>(::syscall(SYS_pidfd_open, peer.pid, 0)));
    }
    if (!m_peerHandle) {
        writeAll(m_errors.fd(), "its first process is not one that you could pause or stop\n");
        return;
    }
    handOver(std::move(socket), true);
}

void HelperProcess::stopListening() {
    m_knock.reset();
    if (m_door) {
        m_door.reset();
        ::unlink(m_launch.socket.c_str());
    }
}

void HelperProcess::handOver(Fd socket, bool withTerminal) {
    // A few small messages into an empty socket, so none waits.
    rpc::Channel channel{Fd(::fcntl(socket.get(), F_DUPFD_CLOEXEC, 0))};
    if (withTerminal) {
        channel.send(Json::object({{"type", "terminal"}}), {}, m_terminal.slaveFd());
    }
    for (const runtime::Listener& listener : std::exchange(m_listeners, {})) {
        channel.send(Json::object({{"type", "publish"}, {"port", listener.port.inside}}), {},
                     listener.socket.get());
    }
    if (const Fd stdio = std::move(m_launch.stdio)) {
        channel.send(Json::object({{"type", "stdio"}}), {}, stdio.get());
    }
    auto [ours, theirs] = socketPair();
    channel.send(Json::object({{"type", "door"}}), {}, theirs.get());
    m_gateDoor = std::move(ours);
    if (!m_launch.seccomp.empty()) {
        channel.send(Json::object({{"type", "filter"}}), m_launch.seccomp);
    }
    channel.send(Json::object({{"type", "listen"}, {"commands", m_gatesCommands}, {"farewell", true}}));
    m_terminal.closeSlave();
    const auto hear = [this](const rpc::Message& message) {
        m_farewell = m_farewell || message.head["type"].str() == "farewell";
        m_handlers.message(message);
    };
    m_link.emplace(std::move(socket), loop::Link::Handlers{.message = hear, .closed = [] {}});
}

std::optional<pid_t> HelperProcess::root() const {
    if (m_launch.socket.empty()) {
        return m_commandEnded ? std::optional(m_command->pid()) : std::nullopt;
    }
    return stillLives(m_peerHandle) ? std::optional(m_peer) : std::nullopt;
}

void HelperProcess::freeze() {
    if (const std::optional<pid_t> process = root()) {
        std::ranges::copy(runtime::freezeDescendants(*process), std::back_inserter(m_frozen));
    }
}

void HelperProcess::thaw() {
    if (const std::optional<pid_t> process = root()) {
        runtime::thawDescendants(*process, std::exchange(m_frozen, {}));
    }
}

bool HelperProcess::signal(int number) {
    const std::optional<pid_t> process = root();
    if (process) {
        number == SIGKILL ? runtime::killDescendants(*process) : runtime::signalDescendants(*process, number);
    }
    return process.has_value();
}

void HelperProcess::kill() {
    if (const std::optional<pid_t> process = root()) {
        runtime::killDescendants(*process);
        ::kill(*process, SIGKILL);
    }
    // An engine is left to remove its container; a helper that is yet to start finds no socket.
    stopListening();
    m_patience.startUnlessRunning(enginePatienceMs);
}

void HelperProcess::killCommand() {
    if (m_commandEnded) {
        m_killedCommand = true;
        ::kill(m_command->pid(), SIGKILL);
    }
}

void HelperProcess::commandEnded() {
    m_commandEnded.reset();
    const int status = m_command->wait();
    const bool orderly = m_link && !m_killedCommand && !root();
    kill();
    m_patience.stop();
    if (m_link) {
        m_link->read();
    }
    orderly || m_launch.cleanupCommand.empty() ? m_handlers.ended(status) : cleanUp(status);
}

void HelperProcess::cleanUp(int status) {
    try {
        m_command.emplace(m_launch.cleanupCommand, m_launch.commandEnvironment, std::vector<int>{-1, -1, -1});
    } catch (const Error& error) {
        loop::log(describe(error));
        m_handlers.ended(status);
        return;
    }
    m_patience.start(enginePatienceMs);
    m_commandEnded.emplace(m_command->endedFd(), loop::Watch::Until::Readable, [this, status] {
        const auto ended = std::bind_front(m_handlers.ended, status);
        m_commandEnded.reset();
        ended();
    });
}

} // namespace nodgate::server
