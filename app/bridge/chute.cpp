#include "app/bridge/chute.h"

#include "core/rpc/socket_ends.h"

#include <netinet/in.h>
#include <poll.h>

namespace nodgate::bridge {

Chute::Chute(tunnel::Tunnel& tunnel, Fd gate)
    : m_gate(std::move(gate)), m_listener(::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0)) {
    const sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (::bind(m_listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
        ::listen(m_listener.get(), SOMAXCONN) != 0) {
        throw systemError("cannot listen on this machine's loopback");
    }
    tunnel.watch(m_listener.get(), POLLIN,
                 [this] { const Fd stranger(::accept(m_listener.get(), nullptr, nullptr)); });
    tunnel.watch(
        m_gate.fd(), POLLOUT, [this] { deliver(); }, [this] { return !m_waiting.empty(); });
}

std::pair<Fd, Fd> Chute::connectedPair() const {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    ::getsockname(m_listener.get(), reinterpret_cast<sockaddr*>(&address), &size);
    Fd ours(::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0));
    if (::connect(ours.get(), reinterpret_cast<sockaddr*>(&address), size) != 0 && errno != EINPROGRESS) {
        return {};
    }
    const std::string name = rpc::SocketEnds::of(ours.get()).to;
    for (pollfd knock{m_listener.get(), POLLIN, 0}; ::poll(&knock, 1, 2000) > 0;) {
        Fd theirs(::accept(m_listener.get(), nullptr, nullptr));
        if (!theirs) {
            break;
        }
        if (rpc::SocketEnds::of(theirs.get()).from == name) {
            return {std::move(ours), std::move(theirs)};
        }
    }
    return {};
}

Fd Chute::pass(const Json& ends) {
    auto [ours, theirs] =
        m_waiting.size() < tunnel::Tunnel::mostStreams ? connectedPair() : std::pair<Fd, Fd>();
    if (ours) {
        m_waiting.emplace_back(std::move(theirs), Json::object({{"from", ends["from"].str().substr(0, 16)},
                                                                {"to", ends["to"].str().substr(0, 16)}}));
    }
    return std::move(ours);
}

void Chute::deliver() {
    const auto [connection, ends] = std::move(m_waiting.front());
    m_waiting.pop_front();
    try {
        m_gate.send(ends, {}, connection.get());
    } catch (const Error&) { // The run has no gate any more, so the connection closes.
    }
}

} // namespace nodgate::bridge
