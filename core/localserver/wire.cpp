#include "core/localserver/wire.h"

#include "core/base/error.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cerrno>

namespace nodgate::localserver {
namespace {

using TlsState = tls::Session::State;

sockaddr_in loopback(std::uint16_t port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

} // namespace

Fd listenOnLoopback() {
    Fd socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const sockaddr_in address = loopback(0);
    if (!socket || ::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
        ::listen(socket.get(), SOMAXCONN) != 0) {
        throw systemError("cannot listen on 127.0.0.1");
    }
    return socket;
}

std::uint16_t portOf(int socket) {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    if (::getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size) != 0) {
        throw systemError("cannot find a socket's port");
    }
    return ntohs(address.sin_port);
}

Fd connectToLoopback(std::uint16_t port) {
    Fd socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const sockaddr_in address = loopback(port);
    if (!socket ||
        ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw systemError("cannot connect to 127.0.0.1:" + std::to_string(port));
    }
    return socket;
}

Wire::Wire(Fd socket) : m_socket(std::move(socket)) {
    const int on = 1;
    ::setsockopt(fd(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

bool Wire::startTls(std::unique_ptr<tls::Session> session) {
    m_tls = std::move(session);
    std::string out;
    m_tls->receive(std::exchange(m_input, {}), m_input, out);
    sendRaw(out);
    while (m_tls->state() == TlsState::Handshake) {
        if (!fill()) {
            return false;
        }
    }
    return m_tls->state() != TlsState::Failed;
}

bool Wire::sendRaw(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::send(fd(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(count));
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool Wire::write(std::string_view bytes) {
    if (!m_tls) {
        return sendRaw(bytes);
    }
    std::string out;
    m_tls->send(bytes, out);
    return m_tls->state() != TlsState::Failed && sendRaw(out);
}

bool Wire::fill() {
    if (m_tls && (m_tls->state() == TlsState::Closed || m_tls->state() == TlsState::Failed)) {
        m_endedCleanly = m_tls->state() == TlsState::Closed;
        return false;
    }
    std::array<char, 65536> buffer; // Filled by recv().
    const ssize_t count = ::recv(fd(), buffer.data(), buffer.size(), 0);
    if (count <= 0) {
        m_endedCleanly = count == 0 && !m_tls;
        return count < 0 && errno == EINTR;
    }
    const std::string_view bytes(buffer.data(), static_cast<std::size_t>(count));
    if (m_tls) {
        std::string out;
        m_tls->receive(bytes, m_input, out);
        sendRaw(out);
    } else {
        m_input.append(bytes);
    }
    return true;
}

bool Wire::advance(http::Parser& parser, std::string& body) {
    const std::size_t used = parser.feed(m_input, body);
    m_input.erase(0, used);
    return used > 0 || fill();
}

bool Wire::readHead(http::Parser& parser) {
    std::string none;
    while (!parser.headDone() && advance(parser, none)) {
    }
    return parser.headDone();
}

bool Wire::readMessage(http::Parser& parser, std::string& body) {
    while (!parser.done() && advance(parser, body)) {
    }
    if (m_endedCleanly) {
        parser.feedEnd();
    }
    return parser.done();
}

void Wire::finishWriting() {
    if (m_tls) {
        std::string out;
        m_tls->close(out);
        sendRaw(out);
    }
    ::shutdown(fd(), SHUT_WR);
}

/// Connecting to no address resets a TCP socket, and keeps the descriptor that another thread may know.
void Wire::reset() {
    const sockaddr nowhere{.sa_family = AF_UNSPEC};
    if (::connect(fd(), &nowhere, sizeof nowhere) != 0) {
        ::shutdown(fd(), SHUT_RDWR);
    }
}

} // namespace nodgate::localserver
