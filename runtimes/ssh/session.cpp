#include "runtimes/ssh/session.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>

namespace nodgate::ssh {
namespace {

// loginCommand() escapes the control characters, so a shell that echoes its commands does not print it.
constexpr std::string_view startMark = "\036nodgate begins\036";
constexpr std::size_t mostNoise = 4096;
constexpr std::size_t mostKept = 1 << 20;

/// One of ssh's outputs.
class Stream {
public:
    Stream(bool marked, int relay) : m_began(!marked), m_relay(relay) {
        std::tie(m_reader, writer) = makePipe();
        setNonBlocking(m_reader.get());
    }

    Fd writer;
    std::string noise;
    std::string kept;

    int fd() const { return m_reader.get(); }
    bool began() const { return m_began; }

    /// False where nothing more is there now.
    bool pump() {
        const ssize_t size = ::read(fd(), m_buffer.data(), m_buffer.size());
        if (size == 0) {
            m_reader.reset();
        }
        if (size <= 0) {
            return false;
        }
        const std::string_view bytes(m_buffer.data(), static_cast<std::size_t>(size));
        m_began ? pass(bytes) : seekMark(bytes);
        return true;
    }

private:
    void seekMark(std::string_view bytes) {
        noise += bytes;
        if (const std::size_t at = noise.find(startMark); at != std::string::npos) {
            m_began = true;
            pass(std::string_view(noise).substr(at + startMark.size()));
            noise.resize(at);
        } else if (noise.size() > mostNoise) {
            noise.erase(0, noise.size() - mostNoise);
        }
    }

    void pass(std::string_view bytes) {
        if (m_relay >= 0) {
            writeAll(m_relay, bytes);
        } else {
            kept += bytes.substr(0, mostKept - kept.size());
        }
    }

    Fd m_reader;
    bool m_began;
    int m_relay;
    std::vector<char> m_buffer = std::vector<char>(1 << 16);
};

volatile std::sig_atomic_t runningSsh = 0;

void passSignalOn(int number) {
    if (runningSsh > 0) {
        ::kill(runningSsh, number);
    }
}

} // namespace

Ending converse(const Session& session) {
    using Clock = std::chrono::steady_clock;
    Stream out(session.marked, session.relayed ? STDOUT_FILENO : -1);
    Stream err(session.marked, session.relayed ? STDERR_FILENO : -1);
    // The ssh of a ProxyJump does not inherit BatchMode, so it must find no terminal.
    runtime::Child child(session.command, session.environment,
                         {session.input, session.direct ? STDOUT_FILENO : out.writer.get(), err.writer.get()},
                         runtime::Tie{.signal = SIGTERM});
    const Stream& telling = session.direct ? err : out;
    out.writer.reset();
    err.writer.reset();
    runningSsh = child.pid();
    std::signal(SIGWINCH, passSignalOn);

    // A shared connection may hold the pipes open for longer, so it is the process's end that counts.
    Ending ending;
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(startLimitSeconds);
    std::array<pollfd, 3> waits{};
    while (waits[2].revents == 0) {
        const bool starting = !session.marked || !telling.began();
        if (starting && Clock::now() >= deadline) {
            ending.timedOut = true;
            ::kill(-child.pid(), SIGKILL);
            break;
        }
        waits = {{{out.fd(), POLLIN, 0}, {err.fd(), POLLIN, 0}, {child.endedFd(), POLLIN, 0}}};
        ::poll(waits.data(), waits.size(), starting ? 1000 : -1);
        if (waits[0].revents != 0) {
            out.pump();
        }
        if (waits[1].revents != 0) {
            err.pump();
        }
    }
    while (!ending.timedOut && (out.pump() || err.pump())) {
    }
    runningSsh = 0;
    ending.status = child.wait();
    ending.began = telling.began();
    ending.noise = out.noise + "\n" + err.noise;
    ending.out = std::move(out.kept);
    ending.err = std::move(err.kept);
    return ending;
}

std::string loginCommand(const std::string& script, bool pty) {
    // A terminal has one output only.
    const std::string mark = "printf '" + std::string(startMark) + "'";
    const std::string whole = mark + "; " + (pty ? "" : mark + " >&2; ") + script;
    // The shells agree on single quotes around anything but a quote, "!", a line feed or a doubled
    // backslash. So those, and whatever printf or a terminal would read, travel as printf's octal escapes.
    std::string escaped;
    for (const char letter : whole) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte >= ' ' && byte <= '~' && std::string_view("'!\\%").find(letter) == std::string_view::npos) {
            escaped += letter;
        } else {
            escaped += '\\';
            for (const unsigned shift : {6U, 3U, 0U}) {
                escaped += static_cast<char>('0' + ((byte >> shift) & 7U));
            }
        }
    }
    return R"sh(exec sh -c 'eval "$(printf "$1")"' sh ')sh" + escaped + "'";
}

} // namespace nodgate::ssh
