// The first process of every run, inside its isolation. It opens the gate's port where the agent
// can reach it, starts the agent on the daemon's word, and ends with everything the agent started.

#include "core/rpc/channel.h"
#include "runtimes/helper/agent.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace nodgate::helper {
namespace {

constexpr int cannotStartStatus = static_cast<int>(Error::Kind::CannotStart);

void offerListener(rpc::Channel& daemon) {
    const Fd listener(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (!listener || ::bind(listener.get(), generic, size) != 0 || ::listen(listener.get(), SOMAXCONN) != 0 ||
        ::getsockname(listener.get(), generic, &size) != 0) {
        throw systemError("cannot open the gate's port");
    }
    daemon.send(Json::object({{"type", "listening"}, {"port", ntohs(address.sin_port)}}), {}, listener.get());
}

int serve(rpc::Channel& daemon) {
    // Not dumpable: the agent, though the same user, can neither trace this process nor take its socket.
    if (::prctl(PR_SET_DUMPABLE, 0) != 0 || ::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 ||
        ::fcntl(daemon.fd(), F_SETFD, FD_CLOEXEC) != 0) {
        throw systemError("cannot set up the run's first process");
    }
    offerListener(daemon);
    const auto launch = daemon.receive();
    if (!launch) {
        return cannotStartStatus;
    }
    const pid_t agent = startAgent(launch->head);
    daemon.send(Json::object({{"type", "started"}}));
    return superviseAgent(agent, daemon.fd());
}

} // namespace
} // namespace nodgate::helper

int main() {
    using namespace nodgate;
    rpc::Channel daemon{Fd(rpc::inheritedChannel)};
    try {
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
