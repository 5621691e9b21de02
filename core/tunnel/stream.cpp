#include "core/tunnel/stream.h"

#include "core/base/error.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace nodgate::tunnel {

Stream::Stream(Wire& wire, std::uint32_t id, End end) : m_wire(wire), m_id(id), m_end(std::move(end)) {
    setNonBlocking(fd());
    const int atOnce = 1;
    ::setsockopt(fd(), IPPROTO_TCP, TCP_NODELAY, &atOnce, sizeof atOnce);
}

void Stream::read() {
    std::array<char, 65536> buffer; // Filled by read().
    const ssize_t count = ::read(fd(), buffer.data(), std::min<std::uint64_t>(buffer.size(), m_credit));
    if (count > 0) {
        m_credit -= static_cast<std::uint64_t>(count);
        m_wire.send(Kind::Data, m_id, {buffer.data(), static_cast<std::size_t>(count)});
    } else if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
        return;
    } else if ((count == 0 || errno == EIO) && !m_unwritable) { // EIO is a terminal's end.
        m_sentEnd = true;
        m_wire.send(Kind::End, m_id);
    } else {
        reset();
    }
}

void Stream::reset() {
    m_wire.send(Kind::Reset, m_id);
    m_reset = m_gotEnd = true;
    m_pending.clear();
    write();
}

void Stream::write(bool hungUp) {
    const ssize_t count = m_pending.empty() ? 0 : ::write(fd(), m_pending.data(), m_pending.size());
    if (count >= 0) {
        m_pending.erase(0, static_cast<std::size_t>(count));
    } else if (hungUp || (errno != EAGAIN && errno != EINTR)) {
        // What the reader said before it went is still to be sent. The reset follows that.
        m_unwritable = true;
        m_pending.clear();
        if (m_sentEnd && !m_reset) {
            reset();
        }
    }
    if (const std::size_t free = m_owed - std::min(m_owed, m_pending.size());
        free >= window / 4 && !m_gotEnd) {
        m_owed -= free;
        m_wire.send(Kind::Credit, m_id, encodeCount(free));
    }
    if (!m_gotEnd || !m_pending.empty()) {
        return;
    }
    if (m_reset) {
        const linger discard{.l_onoff = 1, .l_linger = 0};
        ::setsockopt(fd(), SOL_SOCKET, SO_LINGER, &discard, sizeof discard);
    } else {
        ::shutdown(fd(), SHUT_WR);
    }
    if (!std::exchange(m_delivered, true) && m_end.delivered) {
        m_end.delivered();
    }
}

void Stream::take(const Frame& frame) {
    if (frame.kind == Kind::Credit) {
        m_credit = std::min<std::uint64_t>(m_credit + decodeCount(frame.payload), window);
        return;
    }
    m_owed += frame.payload.size();
    if (frame.kind != Kind::Data) {
        m_gotEnd = true;
        m_reset = m_reset || frame.kind == Kind::Reset;
    } else if (m_owed > window) {
        throw refused("the other side sent more than a stream's window");
    } else if (!m_unwritable && !m_gotEnd) {
        m_end.filter ? m_pending.append(m_end.filter(frame.payload)) : m_pending.append(frame.payload);
    }
    write();
}

} // namespace nodgate::tunnel
