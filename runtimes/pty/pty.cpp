#include "runtimes/pty/pty.h"

#include "core/base/error.h"

#include <kpty.h>

#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace nodgate::runtime {

Pty::Pty(TerminalSize size, bool echo, bool relayed) : m_size(size), m_echo(echo) {
    if (relayed) {
        m_relay = socketPair();
        setNonBlocking(masterFd());
        return;
    }
    m_pty = std::make_unique<KPty>();
    termios modes{};
    if (!m_pty->open() || !m_pty->tcGetAttr(&modes)) {
        throw cannotStart("cannot open a pseudo-terminal",
                          "Check that /dev/pts is mounted, or stop some runs.");
    }
    modes.c_iflag |= IUTF8;
    m_pty->tcSetAttr(&modes);
    m_pty->setEcho(echo);
    resize(size);
    setNonBlocking(masterFd());
}

Pty::~Pty() = default;

int Pty::masterFd() const {
    return m_pty ? m_pty->masterFd() : m_relay.first.get();
}

int Pty::slaveFd() const {
    return m_pty ? m_pty->slaveFd() : m_relay.second.get();
}

void Pty::closeSlave() {
    m_pty ? m_pty->closeSlave() : m_relay.second.reset();
}

void Pty::resize(TerminalSize size) {
    m_size = size;
    if (m_pty) {
        m_pty->setWinSize(size.rows, size.cols);
    } else if (m_resized) {
        m_resized();
    }
}

bool Pty::read(std::string& out) const {
    // The kernel hands over 4 KiB a call; larger pieces cost less to store and draw.
    constexpr std::size_t enough = 65536;
    std::array<char, 8192> buffer; // Filled by read().
    for (const std::size_t start = out.size(); out.size() - start < enough;) {
        const ssize_t count = ::read(masterFd(), buffer.data(), buffer.size());
        if (count <= 0) {
            return count < 0 && (errno == EAGAIN || errno == EINTR);
        }
        out.append(buffer.data(), static_cast<std::size_t>(count));
    }
    return true;
}

void Pty::write(std::string_view bytes) {
    m_pty ? m_lines.append(m_input, bytes, masterFd()) : void(m_input += bytes);
    flush();
}

void Pty::flush() {
    const ssize_t count = ::write(masterFd(), m_input.data() + m_written, queued());
    if (count >= 0) {
        m_written += static_cast<std::size_t>(count);
    } else if (errno != EAGAIN && errno != EINTR) {
        m_written = m_input.size();
    }
    if (m_written >= queued()) {
        m_input.erase(0, m_written);
        m_written = 0;
    }
}

} // namespace nodgate::runtime
