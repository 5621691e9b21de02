#include "runtimes/far/far_run.h"

#include "core/base/digest.h"
#include "core/rpc/socket_ends.h"
#include "core/rpc/unix_socket.h"
#include "runtimes/process/memory_file.h"
#include "runtimes/process/tree.h"
#include "runtimes/process/typed_lines.h"
#include "runtimes/sandbox/sandbox.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace nodgate::far {
namespace {

/// Past the gate's own limit, so that it is the gate that refuses. Further ones wait in the kernel.
constexpr std::size_t mostConnections = 1200;

std::string portSocket(const Json& port) {
    return "port-" + std::to_string(port.integer()) + ".sock";
}

} // namespace

void FarRun::handle(const Json& message) {
    try {
        if (!m_ended) {
            act(message["type"].str(), message);
        }
    } catch (const std::exception& error) {
        m_tunnel.send(Json::object({{"type", "failed"}, {"error", rpc::errorToJson(error)}}));
        end();
    }
}

void FarRun::act(const std::string& type, const Json& message) {
    if (type == "start") {
        start(message);
    } else if (type == "resize") {
        resize(message);
    } else if (type == "kill" || !m_command) {
        end();
    } else if (type == "launch") {
        m_helper->send(m_enclosure.completed(message));
    } else if (type == "freeze") {
        std::ranges::copy(runtime::freezeDescendants(m_command->pid()), std::back_inserter(m_frozen));
    } else if (type == "thaw") {
        runtime::thawDescendants(m_command->pid(), std::exchange(m_frozen, {}));
    } else if (const int number = static_cast<int>(message["number"].integer()); type == "signal") {
        number == SIGKILL ? runtime::killDescendants(m_command->pid())
                          : runtime::signalDescendants(m_command->pid(), number);
    }
}

tunnel::End FarRun::open(const Json& purpose) {
    const std::string& kind = purpose["kind"].str();
    if (kind == "terminal") {
        return openTerminal(purpose);
    }
    if (kind == "port") {
        return {rpc::connectAtOnceTo(portSocket(purpose["port"]))};
    }
    auto [ours, theirs] = socketPair();
    if (kind == "stdio") {
        m_stdio = std::move(theirs);
    } else if (kind == "gate" && m_gateDoor) {
        try {
            m_gateDoor->send(Json::object({{"type", "gate"}}), {}, theirs.get());
        } catch (const Error&) { // The helper has just ended.
        }
    }
    return {std::move(ours)};
}

tunnel::End FarRun::openTerminal(const Json& purpose) {
    m_master.reset(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
    termios modes{};
    if (!m_master || ::unlockpt(m_master.get()) != 0 || ::tcgetattr(m_master.get(), &modes) != 0) {
        return {};
    }
    m_slave.reset(::open(::ptsname(m_master.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
    modes.c_iflag |= IUTF8;
    modes.c_lflag = purpose["echo"].boolean() ? modes.c_lflag | ECHO : modes.c_lflag & ~tcflag_t{ECHO};
    ::tcsetattr(m_master.get(), TCSANOW, &modes);
    resize(purpose);
    return {Fd(::fcntl(m_master.get(), F_DUPFD_CLOEXEC, 0)),
            [this, lines = runtime::TypedLines()](std::string_view bytes) mutable {
                std::string typed;
                lines.append(typed, bytes, m_master.get());
                return typed;
            }};
}

void FarRun::resize(const Json& size) const {
    const winsize cells{.ws_row = static_cast<unsigned short>(size["rows"].integer()),
                        .ws_col = static_cast<unsigned short>(size["cols"].integer())};
    ::ioctl(m_master.get(), TIOCSWINSZ, &cells);
}

void FarRun::start(const Json& message) {
    if (!m_slave) {
        throw cannotStart("the far machine gives no pseudo-terminal", "Check that it has /dev/pts mounted.");
    }
    m_enclosure = Enclosure::from(message);
    const std::string filter = fromBase64(message["seccomp"].str()).value();
    auto [ours, theirs] = socketPair();
    auto [door, doorInside] = socketPair();
    // All waits in the socket, since a helper that fails at once would make a later write fail.
    rpc::Channel& helper = m_helper.emplace(std::move(ours));
    for (const Json& port : message["ports"].items()) {
        const Fd listener = rpc::listenAt(portSocket(port));
        ::fcntl(listener.get(), F_SETFL, 0); // The helper's relay waits in accept().
        helper.send(Json::object({{"type", "publish"}, {"port", port}}), {}, listener.get());
    }
    if (const Fd stdio = std::move(m_stdio)) {
        helper.send(Json::object({{"type", "stdio"}}), {}, stdio.get());
    }
    helper.send(Json::object({{"type", "door"}}), {}, doorInside.get());
    m_gateDoor.emplace(std::move(door));
    if (!m_enclosure.sandboxed) {
        helper.send(Json::object({{"type", "filter"}}), filter);
    }
    helper.send(Json::object({{"type", "listen"}, {"commands", true}}));

    const Fd slave = std::move(m_slave);
    const Fd filterFile = runtime::memoryFile(filter);
    std::vector<int> descriptors{slave.get(), slave.get(), m_errors.fd(), theirs.get()};
    if (m_enclosure.sandboxed) {
        descriptors.push_back(filterFile.get());
    }
    m_command.emplace(m_enclosure.command, runtime::Environment(), descriptors);
    m_tunnel.watch(helper.fd(), POLLIN, [this] { hearHelper(); });
    m_tunnel.watch(m_command->endedFd(), POLLIN, [this] { end(); });
}

void FarRun::hearHelper() {
    if (!m_helper->fill()) {
        m_tunnel.unwatch(m_helper->fd());
    }
    while (const std::optional<rpc::Message> message = m_helper->buffered()) {
        if (message->head["type"].str() == "listening" && !m_listener) {
            m_listener = m_helper->takeAttached();
            setNonBlocking(m_listener.get());
            m_tunnel.watch(
                m_listener.get(), POLLIN, [this] { passConnection(); },
                [this] { return m_tunnel.streams() < mostConnections; });
        }
        m_tunnel.send(message->head);
    }
}

void FarRun::passConnection() {
    if (Fd connection{::accept4(m_listener.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
        const auto [from, to] = rpc::SocketEnds::of(connection.get());
        m_tunnel.open(Json::object({{"from", from}, {"to", to}}), {std::move(connection)});
    } else if (errno == EMFILE || errno == ENFILE) {
        ::usleep(20'000);
    }
}

void FarRun::killAll() {
    if (m_command) {
        runtime::killDescendants(::getpid());
        m_command->wait();
    }
    while (::waitpid(-1, nullptr, 0) > 0) {
    }
}

void FarRun::end() {
    m_ended = true;
    m_slave.reset();
    m_stdio.reset();
    killAll();
    const int status = m_command ? m_command->wait() : static_cast<int>(Error::Kind::CannotStart);
    if (m_command) {
        hearHelper(); // Nothing is left that could write, so this does not wait.
        for (const int watched : {m_helper->fd(), m_command->endedFd(), m_listener.get()}) {
            m_tunnel.unwatch(watched);
        }
    }
    m_command.reset();
    const std::string errors = m_errors.text();
    const bool explains = m_enclosure.sandboxed && !errors.empty();
    m_tunnel.send(Json::object({{"type", "exited"},
                                {"status", status},
                                {"errors", errors},
                                {"remedy", explains ? runtime::Sandbox().remedyFor(errors) : ""}}));
}

} // namespace nodgate::far
