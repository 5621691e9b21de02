#include "core/proxy/entrance.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <cerrno>

namespace nodgate::proxy {

void Entrance::open(int socket) {
    m_socket = socket;
    int listens = 1;
    socklen_t size = sizeof listens;
    ::getsockopt(socket, SOL_SOCKET, SO_ACCEPTCONN, &listens, &size);
    if (listens == 0) {
        m_bridge.emplace(Fd(::fcntl(socket, F_DUPFD_CLOEXEC, 0)));
    }
}

Fd Entrance::next() {
    if (!m_bridge) {
        return Fd(::accept4(m_socket, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    }
    // A read ends with the message that carries a descriptor, so each brings one connection.
    const bool open = m_bridge->fill();
    const std::optional<rpc::Message> message = m_bridge->buffered();
    Fd connection = m_bridge->takeAttached();
    if (!message || !connection) {
        errno = open && !message ? EAGAIN : EPIPE;
        return {};
    }
    setNonBlocking(connection.get());
    m_farEnds[connection.get()] = {message->head["from"].str(), message->head["to"].str()};
    return connection;
}

rpc::SocketEnds Entrance::endsOf(int connection) const {
    return m_bridge ? m_farEnds.at(connection) : rpc::SocketEnds::of(connection);
}

} // namespace nodgate::proxy
