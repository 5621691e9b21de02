#include "runtimes/pty/pty.h"

#include "core/base/error.h"
#include "core/base/fd.h"

#include <kpty.h>

#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace nodgate::runtime {

Pty::Pty(TerminalSize size, bool echo) : m_pty(std::make_unique<KPty>()) {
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
    return m_pty->masterFd();
}

int Pty::slaveFd() const {
    return m_pty->slaveFd();
}

void Pty::closeSlave() {
    m_pty->closeSlave();
}

void Pty::resize(TerminalSize size) {
    m_pty->setWinSize(size.rows, size.cols);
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
    m_lines.append(m_input, bytes, masterFd());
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
