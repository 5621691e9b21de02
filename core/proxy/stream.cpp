#include "core/proxy/stream.h"

#include "core/base/error.h"
#include "core/http/parser.h"

#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <cstring>

namespace nodgate::proxy {
namespace {

/// Above the longest head, which the parser leaves in the input until it is whole.
constexpr std::size_t inputRoom = 2 * http::maxHeadBytes;
constexpr std::size_t outputRoom = 128 << 10;
/// With less, a download spends more on the kernel's work for each read and write.
constexpr std::size_t readBytes = 192 << 10;
constexpr auto lingerTime = std::chrono::seconds(5);

void setOption(int socket, int level, int name, int value) {
    ::setsockopt(socket, level, name, &value, sizeof value);
}

int startConnecting(int socket, const IpAddress& address, std::uint16_t port, bool v4) {
    if (v4) {
        sockaddr_in target{.sin_family = AF_INET, .sin_port = htons(port)};
        std::memcpy(&target.sin_addr, &address.bytes[12], sizeof target.sin_addr);
        return ::connect(socket, reinterpret_cast<const sockaddr*>(&target), sizeof target);
    }
    sockaddr_in6 target{.sin6_family = AF_INET6, .sin6_port = htons(port)};
    std::memcpy(&target.sin6_addr, address.bytes.data(), sizeof target.sin6_addr);
    return ::connect(socket, reinterpret_cast<const sockaddr*>(&target), sizeof target);
}

} // namespace

/// A handler that runs `step`, then tells the observer, unless the stream is gone or the wait was cancelled.
template <typename Step>
auto Stream::then(Step step) {
    return [weak = weak_from_this(), step](WaitError error = {}) {
        const auto self = weak.lock();
        if (!self || error == boost::asio::error::operation_aborted || self->m_closed) {
            return;
        }
        step();
        self->advanceClosing();
        if (const auto observer = self->m_observer.lock()) {
            observer->onStreamChange();
        }
        self->settle();
    };
}

Stream::Stream(Loop& loop, Fd socket)
    : m_socket(loop.get_executor(), socket.get()), m_timer(loop.get_executor()) {
    setOption(socket.release(), IPPROTO_TCP, TCP_NODELAY, 1);
}

std::shared_ptr<Stream> Stream::adopt(Loop& loop, Fd socket) {
    auto stream = std::make_shared<Stream>(loop, std::move(socket));
    stream->settle();
    return stream;
}

std::shared_ptr<Stream> Stream::connect(Loop& loop, const IpAddress& address, std::uint16_t port) {
    static constexpr std::array<std::uint8_t, 12> mapped{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};
    const bool v4 = std::equal(mapped.begin(), mapped.end(), address.bytes.begin());
    Fd socket(::socket(v4 ? AF_INET : AF_INET6, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (!socket || (startConnecting(socket.get(), address, port, v4) != 0 && errno != EINPROGRESS)) {
        throw refused(std::strerror(errno));
    }
    // A reply may be silent for any time, so only these probes tell a dead server from a quiet one.
    setOption(socket.get(), SOL_SOCKET, SO_KEEPALIVE, 1);
    setOption(socket.get(), IPPROTO_TCP, TCP_KEEPIDLE, 60);

    auto stream = std::make_shared<Stream>(loop, std::move(socket));
    stream->m_connecting = true;
    stream->m_socket.async_wait(Descriptor::wait_write,
                                stream->then([self = stream.get()] { self->finishConnecting(); }));
    return stream;
}

void Stream::finishConnecting() {
    int error = 0;
    socklen_t size = sizeof error;
    ::getsockopt(m_socket.native_handle(), SOL_SOCKET, SO_ERROR, &error, &size);
    m_connecting = error != 0;
    if (error != 0) {
        breakWith(std::strerror(error));
    }
}

/// Starts whichever waits the present state calls for.
void Stream::settle() {
    if (m_closed || m_connecting) {
        return;
    }
    if (!m_awaitingInput && m_end == End::NotYet && input().size() < inputRoom) {
        m_awaitingInput = true;
        m_socket.async_wait(Descriptor::wait_read, then([this] { receive(); }));
    }
    if (!m_awaitingRoom && !m_output.empty()) {
        m_awaitingRoom = true;
        m_socket.async_wait(Descriptor::wait_write, then([this] {
                                m_awaitingRoom = false;
                                flush();
                            }));
    }
}

void Stream::receive() {
    m_awaitingInput = false;
    thread_local const auto shared = std::make_unique_for_overwrite<std::array<char, readBytes>>();
    std::array<char, readBytes>& buffer = *shared;
    const ssize_t count = ::recv(m_socket.native_handle(), buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (count > 0 && !m_closing) {
        const std::string_view bytes(buffer.data(), static_cast<std::size_t>(count));
        m_input.erase(0, std::exchange(m_consumed, 0));
        if (m_tls) {
            decrypt(bytes);
        } else {
            m_input.append(bytes);
        }
    } else if (count == 0 && m_writeError == ECONNRESET) {
        breakWith(std::strerror(m_writeError)); // The kernel reports a reset once, and send() took it.
    } else if (count == 0 && m_end == End::NotYet) {
        m_end = m_tls ? End::Abrupt : End::Clean;
    } else if (count < 0 && errno != EAGAIN && errno != EINTR) {
        breakWith(std::strerror(errno));
    }
}

void Stream::startTls(std::unique_ptr<tls::Session> session) {
    m_tls = std::move(session);
    const std::string early(input());
    m_input.clear();
    m_consumed = 0;
    decrypt(early);
    settle();
}

void Stream::decrypt(std::string_view bytes) {
    const std::size_t waiting = m_output.size();
    m_tls->receive(bytes, m_input, m_output);
    m_replyBytes = (waiting == 0 ? 0 : m_replyBytes) + m_output.size() - waiting;
    flush();
    if (m_tls->state() == tls::Session::State::Failed) {
        breakWith(m_tls->failure());
    } else if (m_tls->state() == tls::Session::State::Closed) {
        m_end = End::Clean;
    } else if (m_replyBytes > 64 * outputRoom) {
        breakWith("the peer asks for TLS messages that it does not read");
    }
}

bool Stream::established() const {
    return !m_connecting && !(m_tls && m_tls->state() == tls::Session::State::Handshake);
}

void Stream::consume(std::size_t count) {
    const bool wasFull = input().size() >= inputRoom;
    m_consumed += count;
    if (wasFull) {
        settle();
    }
}

void Stream::breakWith(std::string failure) {
    m_end = End::Broken;
    m_failure = std::move(failure);
}

std::string Stream::failure() const {
    if (!m_failure.empty()) {
        return m_failure;
    }
    return m_expired ? "it took too long" : "the connection closed";
}

void Stream::watchForLoss() {
    m_socket.async_wait(Descriptor::wait_error, then([this] { breakWith("the connection closed"); }));
}

void Stream::write(std::string_view bytes) {
    if (lost() || m_closing) {
        return;
    }
    if (m_tls) {
        m_tls->send(bytes, m_output);
    } else {
        m_output.append(bytes);
    }
    flush();
    if (!m_output.empty()) {
        settle();
    }
}

void Stream::flush() {
    if (m_output.empty() || m_awaitingRoom) {
        return;
    }
    const ssize_t count = ::send(m_socket.native_handle(), m_output.data() + m_written,
                                 m_output.size() - m_written, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count >= 0) {
        m_written += static_cast<std::size_t>(count);
        m_sentSinceMark += static_cast<std::size_t>(count);
        // Moving a large rest forward after every send would take quadratic time.
        if (2 * m_written >= m_output.size()) {
            m_output.erase(0, std::exchange(m_written, 0));
        }
        if (m_output.empty() && m_output.capacity() > 8 * outputRoom) {
            m_output.shrink_to_fit();
        }
    } else if (errno != EAGAIN && errno != EINTR) {
        m_writeError = m_writeError != 0 ? m_writeError : errno;
        m_output.clear();
        m_written = 0;
        boost::asio::post(m_socket.get_executor(), then([] {}));
    }
}

bool Stream::congested() const {
    return m_output.size() - m_written >= outputRoom;
}

/// A FIN acknowledges all that its sender has received. A reset proves nothing.
bool Stream::peerMissedOutput() {
    int unacknowledged = 0;
    return m_sentSinceMark == 0 || ((m_end == End::Clean || m_end == End::Abrupt) &&
                                    ::ioctl(m_socket.native_handle(), SIOCOUTQ, &unacknowledged) == 0 &&
                                    static_cast<std::size_t>(unacknowledged) >= m_sentSinceMark);
}

void Stream::setDeadline(Clock::duration time) {
    if (!std::exchange(m_hasDeadline, true)) {
        m_timer.expires_after(time);
        // A handler that was queued already outlives cancel(), so it looks again.
        m_timer.async_wait(then([this] { m_expired = m_hasDeadline && m_timer.expiry() <= Clock::now(); }));
    }
}

void Stream::clearDeadline() {
    if (std::exchange(m_hasDeadline, false)) {
        m_timer.cancel();
        m_expired = false;
    }
}

void Stream::close(Closing how) {
    if (m_tls && how == Closing::Orderly && !lost()) {
        m_tls->close(m_output);
    }
    m_closing = how;
    clearDeadline();
    consume(input().size());
    boost::asio::post(m_socket.get_executor(), then([this] { flush(); }));
}

void Stream::advanceClosing() {
    if (!m_closing || (!flushed() && !lost())) {
        return;
    }
    if (m_closing == Closing::Reset) {
        const linger discard{.l_onoff = 1, .l_linger = 0};
        ::setsockopt(m_socket.native_handle(), SOL_SOCKET, SO_LINGER, &discard, sizeof discard);
    }
    if (m_closing == Closing::Reset || lost() || m_end != End::NotYet || m_expired) {
        m_closed = true;
        ::close(m_socket.release());
    } else if (!std::exchange(m_shutDown, true)) {
        ::shutdown(m_socket.native_handle(), SHUT_WR);
        setDeadline(lingerTime);
    }
}

} // namespace nodgate::proxy
