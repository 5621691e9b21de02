#include "runtimes/hosted/relay.h"

#include "core/base/text.h"
#include "runtimes/tether/tether.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <future>

namespace nodgate::hosted {
namespace {

using tether::Kind;

/// Makes standard input raw, where it is a terminal, and hears of its new sizes. It comes before any thread.
class OwnTerminal {
public:
    OwnTerminal() : m_raw(::tcgetattr(STDIN_FILENO, &m_modes) == 0) {
        sigset_t signals;
        ::sigemptyset(&signals);
        ::sigaddset(&signals, SIGWINCH);
        ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
        m_changes.reset(::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
        if (m_raw) {
            termios raw = m_modes;
            ::cfmakeraw(&raw);
            ::tcsetattr(STDIN_FILENO, TCSADRAIN, &raw);
        }
    }
    OwnTerminal(const OwnTerminal&) = delete;
    OwnTerminal& operator=(const OwnTerminal&) = delete;
    ~OwnTerminal() {
        if (m_raw) {
            ::tcsetattr(STDIN_FILENO, TCSADRAIN, &m_modes);
        }
    }

    int changes() const { return m_changes.get(); }
    bool changed() const {
        signalfd_siginfo info{};
        return ::read(m_changes.get(), &info, sizeof info) > 0;
    }
    static tether::Frame size() {
        winsize size{};
        if (::ioctl(STDIN_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) {
            size = {.ws_row = 24, .ws_col = 80};
        }
        return {Kind::Size, std::to_string(size.ws_col) + " " + std::to_string(size.ws_row)};
    }

private:
    termios m_modes{};
    bool m_raw;
    Fd m_changes;
};

int converse(int socket, const std::string& words, const std::optional<OwnTerminal>& terminal) {
    const auto copy = [](int fd) { return Fd(::fcntl(fd, F_DUPFD_CLOEXEC, 3)); };
    tether::Tether line(tether::Tether::End::Home, socket, socket);
    if (terminal) {
        line.send(OwnTerminal::size());
    }
    line.send({Kind::Start, words});
    line.carry(Kind::Input, copy(STDIN_FILENO));
    line.deliver(Kind::Output, copy(STDOUT_FILENO));
    line.deliver(Kind::Errors, copy(STDERR_FILENO));
    std::optional<std::int64_t> status;
    while (!status || line.delivering()) {
        const std::optional<tether::Frame> frame = line.step(terminal ? terminal->changes() : -1);
        if (frame && frame->kind == Kind::Status) {
            status = parseInteger(frame->payload).value_or(provider::failureStatus);
        }
        if (terminal && terminal->changed()) {
            line.send(OwnTerminal::size());
        }
    }
    line.leave();
    return static_cast<int>(*status & 255);
}

} // namespace

int relay(Service& service, const std::vector<std::string>& command, bool pty) {
    std::string words;
    for (const std::string& word : command) {
        words.append(word).push_back('\0');
    }
    if (words.size() > tether::largestPayload) {
        throw badInput("the command is longer than 1 MiB", "Copy it in as a script.");
    }
    std::optional<OwnTerminal> terminal;
    if (pty) {
        terminal.emplace();
    }
    const std::pair<Fd, Fd> ends = socketPair();
    std::future<void> carrier = std::async(std::launch::async, [&service, socket = ends.second.get()] {
        const std::shared_ptr<void> ending(nullptr, [socket](void*) { ::shutdown(socket, SHUT_WR); });
        service.join({porterPath, "relay"}, socket);
    });
    std::string cause;
    try {
        const std::shared_ptr<void> ending(nullptr,
                                           [&ends](void*) { ::shutdown(ends.first.get(), SHUT_RDWR); });
        return converse(ends.first.get(), words, terminal);
    } catch (const Error& error) {
        cause = error.what();
    }
    try {
        carrier.get();
    } catch (const std::exception& exception) {
        cause = exception.what();
    }
    throw cannotStart("the link to " + service.account().names().service + "'s sandbox is lost: " + cause,
                      "Check your network, and that the sandbox still runs.");
}

} // namespace nodgate::hosted
