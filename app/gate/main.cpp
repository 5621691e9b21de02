#include "core/proxy/gate.h"
#include "core/rpc/channel.h"
#include "core/tls/authority.h"
#include "runtimes/confine/seccomp.h"
#include "runtimes/dialing/access.h"

#include <fcntl.h>
#include <poll.h>

#include <cstdio>
#include <cstdlib>

using namespace nodgate;

namespace {

constexpr int inheritedListener = 4;
constexpr int inheritedDoor = 5;

/// A gate that starts before its sandbox gets its sockets through the one in the listener's place.
Fd awaitSocket() {
    rpc::Channel hatch{Fd(::fcntl(inheritedListener, F_DUPFD_CLOEXEC, 0))};
    Fd socket = hatch.receive() ? hatch.takeAttached() : Fd();
    if (!socket) {
        std::_Exit(0);
    }
    return socket;
}

/// Does what needs no settings, where they have yet to come.
void useTheWait(const rpc::Channel& daemon) {
    if (pollfd waiting{daemon.fd(), POLLIN, 0}; ::poll(&waiting, 1, 0) == 0) {
        confine::loadWorkerFilter(true);
        tls::Authority().keyPem(); // OpenSSL's first key takes many times as long as its second.
    }
}

[[noreturn]] void serve(rpc::Channel& daemon) {
    Fd door(::fcntl(inheritedDoor, F_GETFD) >= 0 ? inheritedDoor : -1);
    useTheWait(daemon);
    const auto configure = daemon.receive();
    if (!configure) {
        std::exit(0);
    }
    if (configure->head["type"].str() != "configure") {
        throw badInput("the gate's first message must be `configure`");
    }
    raiseDescriptorLimit(); // Each of the agent's connections takes two.
    proxy::Gate gate(proxy::Settings::fromJson(configure->head));
    dialing::keepResolverSettings();
    confine::confineWorker(dialing::neededAccess());
    gate.reachHelper(configure->head["door_follows"].boolean() ? awaitSocket() : std::move(door));
    Fd listener(inheritedListener);
    if (configure->head["listener_follows"].boolean()) {
        listener = awaitSocket();
    }
    gate.serve(Fd(::fcntl(daemon.fd(), F_DUPFD_CLOEXEC, 0)), std::move(listener));
    std::_Exit(0); // A destructor would wait for name lookups, which cannot be interrupted.
}

} // namespace

int main() {
    if (!isSocket(inheritedListener)) {
        std::fputs("nodgate-gate is started by nodgate's daemon. Use `nodgate run`.\n", stderr);
        return 2;
    }
    rpc::Channel daemon{Fd(rpc::inheritedChannel)};
    try {
        serve(daemon);
    } catch (const std::exception& error) {
        daemon.send(Json::object({{"type", "failed"}, {"error", rpc::errorToJson(error)}}));
        return 1;
    }
}
