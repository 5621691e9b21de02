#include "app/browser/wire.h"

#include <unistd.h>

#include <array>
#include <cerrno>

namespace nodgate::browser {

Wire::Wire(Fd socket) : m_socket(std::move(socket)) {
    setNonBlocking(m_socket.get());
}

pollfd Wire::watch(bool reading) const {
    const auto events = static_cast<short>((reading ? POLLIN : 0) | (backlog() > 0 ? POLLOUT : 0));
    return {m_ended || events == 0 ? -1 : m_socket.get(), events, 0};
}

void Wire::receive() {
    // A record of TLS fits the buffer, so no read leaves bytes behind that poll() cannot see.
    std::array<char, 65536> buffer; // Filled by readSome().
    for (int round = 0; round < 64 && !m_ended; ++round) {
        const ssize_t count = readSome(buffer.data(), buffer.size());
        if (count <= 0) {
            m_ended = count == 0 || (errno != EAGAIN && errno != EINTR);
            return;
        }
        input.append(buffer.data(), static_cast<std::size_t>(count));
    }
}

void Wire::flush() {
    while (backlog() > 0 && !m_ended) {
        if (m_sent == m_sending.size()) {
            m_sending = std::exchange(m_queued, {});
            m_sent = 0;
        }
        const ssize_t count = writeSome(m_sending.data() + m_sent, m_sending.size() - m_sent);
        if (count < 0) {
            m_ended = errno != EAGAIN && errno != EINTR;
            return;
        }
        m_sent += static_cast<std::size_t>(count);
    }
}

ssize_t Wire::readSome(char* bytes, std::size_t size) {
    return ::read(m_socket.get(), bytes, size);
}

ssize_t Wire::writeSome(const char* bytes, std::size_t size) {
    return ::write(m_socket.get(), bytes, size);
}

} // namespace nodgate::browser
