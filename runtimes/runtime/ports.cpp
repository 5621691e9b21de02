#include "runtimes/runtime/ports.h"

#include "core/base/error.h"

#include <arpa/inet.h>

namespace nodgate::runtime {
namespace {

constexpr std::size_t mostPorts = 64;

Listener listenOnHost(Port port) {
    Fd socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port.host), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    // Else the closed connections of the last run would hold the port for a minute.
    const int reuse = 1;
    if (!socket || ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse) != 0 ||
        ::bind(socket.get(), generic, size) != 0 || ::listen(socket.get(), SOMAXCONN) != 0 ||
        ::getsockname(socket.get(), generic, &size) != 0) {
        throw cannotStart(systemError("cannot publish on 127.0.0.1:" + std::to_string(port.host)).what(),
                          "Name another port of the host, or let one be picked: --publish 0:" +
                              std::to_string(port.inside) + ".");
    }
    return {{ntohs(address.sin_port), port.inside}, std::move(socket)};
}

} // namespace

std::vector<Listener> listenOn(const std::vector<Port>& ports) {
    std::vector<Listener> listeners;
    listeners.reserve(ports.size());
    for (const Port& port : ports) {
        listeners.push_back(listenOnHost(port));
    }
    return listeners;
}

void checkPorts(std::vector<Port>& ports, bool ownNetwork) {
    if (ports.size() > mostPorts) {
        throw badInput("a run can publish at most " + std::to_string(mostPorts) + " ports", "Name fewer.");
    }
    if (ownNetwork) {
        listenOn(ports);
        return;
    }
    for (Port& port : ports) {
        if (port.host != 0 && port.host != port.inside) {
            throw badInput("this runtime shares your network, so port " + std::to_string(port.inside) +
                               " cannot appear as " + std::to_string(port.host),
                           "Leave the host's port out, or use the sandbox or container runtime.");
        }
        port.host = port.inside;
    }
}

} // namespace nodgate::runtime
