// The first process of every run, inside its isolation. It opens the gate's port where the agent
// can reach it, starts the agent on the daemon's word, and ends with everything the agent started.
//
// nodgate-helper [SOCKET]. Without SOCKET it inherits its terminal and its link to the daemon.
// nodgate-helper ward does the same on the host, below a copy of itself.
// nodgate-helper hook FILE is what an agent runs before each of its tool calls.
// nodgate-helper mcp ... brings an agent to the gate's own tools. So does an isolated run's `nodgate`,
// a script whose interpreter is `nodgate-helper script`.

#include "core/rpc/channel.h"
#include "runtimes/helper/agent.h"
#include "runtimes/helper/hook.h"
#include "runtimes/helper/relay.h"
#include "runtimes/helper/tools.h"
#include "runtimes/helper/warden.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>

namespace nodgate::helper {
namespace {

constexpr int cannotStartStatus = static_cast<int>(Error::Kind::CannotStart);

Fd connectToSocket(std::string_view path) {
    Fd socket(::socket(AF_UNIX, SOCK_STREAM, 0));
    sockaddr_un address{.sun_family = AF_UNIX};
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    if (socket && ::connect(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
        socket.reset();
    }
    return socket;
}

void loadFilter(const std::string& compiled) {
    std::vector<sock_filter> steps(compiled.size() / sizeof(sock_filter));
    std::memcpy(steps.data(), compiled.data(), steps.size() * sizeof(sock_filter));
    const sock_fprog program{static_cast<unsigned short>(steps.size()), steps.data()};
    if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
        throw systemError("cannot load the seccomp filter");
    }
}

struct Handover {
    std::vector<Published> ports;
    Fd stdio;
    Fd door;
    bool gatesCommands = false;
    bool farewell = false;
};

/// Takes what the daemon hands over, up to its `listen`.
Handover takeHandover(rpc::Channel& daemon) {
    Handover given;
    while (const auto message = daemon.receive()) {
        const std::string& type = message->head["type"].str();
        Fd attached = daemon.takeAttached();
        if (type == "listen") {
            given.gatesCommands = message->head["commands"].boolean();
            given.farewell = message->head["farewell"].boolean();
            return given;
        }
        if (type == "publish") {
            given.ports.push_back(
                {std::move(attached), static_cast<std::uint16_t>(message->head["port"].integer())});
        } else if (type == "stdio") {
            given.stdio = std::move(attached);
        } else if (type == "door") {
            given.door = std::move(attached);
        } else if (type == "filter") {
            loadFilter(message->body);
        } else if (::dup2(attached.get(), STDIN_FILENO) < 0 || ::dup2(attached.get(), STDOUT_FILENO) < 0) {
            throw systemError("cannot take the run's terminal");
        }
    }
    throw cannotStart("the daemon has gone");
}

void offerListener(rpc::Channel& daemon, const std::vector<Published>& ports) {
    const Fd listener(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (!listener || ::bind(listener.get(), generic, size) != 0 || ::listen(listener.get(), SOMAXCONN) != 0 ||
        ::getsockname(listener.get(), generic, &size) != 0) {
        throw systemError("cannot open the gate's port");
    }
    const std::uint16_t port = ntohs(address.sin_port);
    if (std::ranges::count(ports, port, &Published::inside) > 0) {
        offerListener(daemon, ports); // On a published port, every local user could reach the gate.
    } else {
        daemon.send(Json::object({{"type", "listening"}, {"port", port}}), {}, listener.get());
    }
}

/// The set-up command, where there is one, and then the agent.
int runLaunches(rpc::Channel& daemon, Fd stdio, Watch& watch) {
    while (const auto launch = daemon.receive()) {
        const pid_t process = startAgent(
            launch->head, launch->head["setup"].boolean() ? Fd() : std::exchange(stdio, {}), watch);
        daemon.send(Json::object({{"type", "started"}}));
        const std::optional<int> status = superviseAgent(process, daemon.fd());
        if (!status || !launch->head["setup"].boolean()) {
            return status.value_or(128 + SIGKILL);
        }
        daemon.send(Json::object({{"type", "finished"}, {"status", *status}}));
    }
    return cannotStartStatus;
}

int serve(rpc::Channel& daemon) {
    // Not dumpable: the agent, though the same user, can neither trace this process nor take its socket.
    if (::prctl(PR_SET_DUMPABLE, 0) != 0 || ::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 ||
        ::fcntl(daemon.fd(), F_SETFD, FD_CLOEXEC) != 0) {
        throw systemError("cannot set up the run's first process");
    }
    Handover given = takeHandover(daemon);
    offerListener(daemon, given.ports);
    takeTerminal();
    startRelay(std::move(given.ports), daemon.fd());
    Watch& watch = Watch::start(std::move(given.door), given.gatesCommands);
    const int status = runLaunches(daemon, std::move(given.stdio), watch);
    killAll();
    if (given.farewell && !wardenHasGone()) {
        daemon.send(Json::object({{"type", "farewell"}}));
    }
    return status;
}

} // namespace
} // namespace nodgate::helper

int main(int argc, char** argv) {
    using namespace nodgate;
    if (argc == 3 && std::string_view(argv[1]) == "hook") {
        return helper::runHook(argv[2]);
    }
    if (argc > 1 && std::string_view(argv[1]) == "mcp") {
        return helper::runTools({argv + 1, argv + argc});
    }
    if (argc > 2 && std::string_view(argv[1]) == "script") {
        return helper::runTools({argv + 3, argv + argc});
    }
    const bool warded = argc == 2 && std::string_view(argv[1]) == "ward";
    rpc::Channel daemon{argc > 1 && !warded ? helper::connectToSocket(argv[1]) : Fd(rpc::inheritedChannel)};
    if (daemon.fd() < 0) {
        std::perror("cannot reach the daemon from inside the container");
        return helper::cannotStartStatus;
    }
    try {
        if (warded) {
            helper::forkBelowWarden(daemon.fd());
        }
        return helper::serve(daemon);
    } catch (const std::exception& error) {
        helper::killAll();
        try {
            daemon.send(Json::object({{"type", "failed"}, {"error", rpc::errorToJson(error)}}));
        } catch (const Error&) { // The daemon has gone, so there is nobody to tell.
        }
        return helper::cannotStartStatus;
    }
}
