#include "app/loop/link.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

namespace nodgate::loop {

Link::Link(Fd socket, Handlers handlers)
    : m_channel(std::move(socket)), m_handlers(std::make_shared<const Handlers>(std::move(handlers))),
      m_readable(m_channel.fd(), Watch::Until::Readable, [this] { read(); }),
      m_writable(
          m_channel.fd(), Watch::Until::Writable, [this] { flush(); }, false) {
    setNonBlocking(m_channel.fd());
}

void Link::send(const Json& head, std::string_view body) {
    if (m_open) {
        rpc::encode(m_output, head, body);
        m_writable.callSoon();
    }
}

bool Link::trySend(const Json& head, int attached) {
    const auto alive = m_lifetime.token();
    flush();
    if (alive.expired() || backlog() > 0) {
        return false;
    }
    if (pollfd room{m_channel.fd(), POLLOUT, 0}; ::poll(&room, 1, 0) != 1 || room.revents != POLLOUT) {
        return false;
    }
    m_channel.send(head, {}, attached);
    return true;
}

void Link::flush() {
    const ssize_t count = ::send(m_channel.fd(), m_output.data() + m_written, backlog(), MSG_NOSIGNAL);
    if (count >= 0) {
        m_written += static_cast<std::size_t>(count);
    } else if (errno != EAGAIN && errno != EINTR) {
        m_written = m_output.size(); // The reading side reports the close.
    }
    if (m_written >= backlog()) {
        m_output.erase(0, m_written);
        m_written = 0;
    }
    m_writable.setEnabled(!m_output.empty());
    if (m_output.empty()) {
        constexpr std::size_t keptCapacity = std::size_t{256} << 10;
        if (m_output.capacity() > keptCapacity) {
            m_output.shrink_to_fit();
        }
        if (const auto handlers = m_handlers; handlers->drained) {
            handlers->drained();
        }
    }
}

void Link::read() {
    if (!m_open) {
        return;
    }
    const auto alive = m_lifetime.token();
    bool open = m_channel.fill();
    try {
        while (auto message = alive.expired() ? std::nullopt : m_channel.buffered()) {
            const auto handlers = m_handlers; // Each time, since a handler may set others.
            handlers->message(*message);
        }
    } catch (const std::exception& error) {
        log("closing a connection: " + describe(error));
        open = false;
    }
    if (!open && !alive.expired()) {
        m_open = false;
        setReading(false);
        const auto handlers = m_handlers;
        handlers->closed();
    }
}

} // namespace nodgate::loop
