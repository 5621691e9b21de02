#include "app/mcp/peer.h"

#include "core/mcp/message.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace nodgate::wrap {

Peer::Peer(Fd socket) : m_socket(std::move(socket)) {
    setNonBlocking(m_socket.get());
}

pollfd Peer::watch(bool reading) const {
    const auto events =
        static_cast<short>((reading && !m_ended ? POLLIN : 0) | (backlog() > 0 ? POLLOUT : 0));
    return {events != 0 ? m_socket.get() : -1, events, 0};
}

void Peer::exchange(const pollfd& ready) {
    const auto failed = [](ssize_t count) { return count < 0 && errno != EAGAIN && errno != EINTR; };
    if (ready.revents != 0 && backlog() > 0) {
        const ssize_t count = ::write(m_socket.get(), m_output.data() + m_written, backlog());
        m_written += failed(count) ? backlog() : static_cast<std::size_t>(std::max<ssize_t>(count, 0));
        if (m_written >= backlog()) {
            m_output.erase(0, std::exchange(m_written, 0));
        }
    }
    if (ready.revents != 0 && (ready.events & POLLIN) != 0) {
        std::array<char, 65536> buffer; // Filled by read().
        const ssize_t count = ::read(m_socket.get(), buffer.data(), buffer.size());
        m_input.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
        m_ended = count == 0 || failed(count);
    }
}

std::optional<Peer::Line> Peer::nextLine() {
    while (!m_input.empty()) {
        const std::size_t end = m_input.find('\n', m_searched);
        const bool whole = end != std::string::npos || m_ended;
        if (!whole && m_input.size() <= mcp::maxMessageBytes) {
            m_searched = m_input.size();
            break;
        }
        std::string text = m_input.substr(0, end);
        m_input.erase(0, end == std::string::npos ? end : end + 1);
        m_searched = 0;
        if (!std::exchange(m_skipping, !whole)) {
            return text.size() > mcp::maxMessageBytes ? Line{.tooLong = true} : Line{std::move(text)};
        }
    }
    return std::nullopt;
}

void Peer::send(std::string_view line) {
    m_output.append(line).push_back('\n');
}

void Peer::finishWriting() const {
    if (backlog() == 0) {
        ::shutdown(m_socket.get(), SHUT_WR);
    }
}

} // namespace nodgate::wrap
