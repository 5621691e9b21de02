// nodgate-porter runs on a hosted machine.
//   relay                       runs one command for the tether on its standard input and output
//   probe ADDRESS PORT REQUEST  prints "isolated", "answered" or "silent"; REQUEST is in hex

#include "core/base/error.h"
#include "core/base/text.h"
#include "runtimes/tether/reach.h"
#include "runtimes/tether/tether.h"

#include <fcntl.h>
#include <pty.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utmp.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

namespace nodgate::tether {
namespace {

winsize sizeFrom(const std::string& text) {
    const std::vector<std::string> parts = split(text, ' ');
    const auto part = [&parts](std::size_t index) {
        return static_cast<unsigned short>(index < parts.size() ? parseInteger(parts[index]).value_or(0) : 0);
    };
    return {.ws_row = part(1), .ws_col = part(0)};
}

Fd copyOf(const Fd& fd) {
    return Fd(::fcntl(fd.get(), F_DUPFD_CLOEXEC, 3));
}

[[noreturn]] void become(std::string words) {
    std::vector<char*> arguments;
    for (std::size_t place = 0; place < words.size(); place += std::strlen(&words[place]) + 1) {
        arguments.push_back(&words[place]);
    }
    arguments.push_back(nullptr);
    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    for (int number = 1; number < SIGRTMIN; ++number) {
        ::signal(number, SIG_DFL);
    }
    ::execvp(words.c_str(), arguments.data());
    const int cause = errno;
    std::fprintf(stderr, "cannot run %s: %s\n", words.c_str(), std::strerror(cause));
    ::_exit(cause == ENOENT ? 127 : 126);
}

/// One command, and its streams.
class Job {
public:
    Job() = default;
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;

    /// The command hears of a lost line before its input ends, so it cannot take a part for the whole.
    ~Job() {
        if (m_pid > 0 && !m_status) {
            ::kill(-m_pid, SIGHUP);
        }
    }

    void serve() {
        sigset_t signals;
        ::sigemptyset(&signals);
        ::sigaddset(&signals, SIGCHLD);
        ::sigprocmask(SIG_BLOCK, &signals, nullptr);
        const Fd children(::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
        bool reported = false;
        // It stays until it is told to leave: Daytona drops what is still queued when its shell exits.
        for (std::optional<Frame> frame; !frame || frame->kind != Kind::Leave;) {
            frame = m_line.step(children.get());
            if (frame && frame->kind == Kind::Size) {
                m_size = sizeFrom(frame->payload);
                ::ioctl(m_terminal.get(), TIOCSWINSZ, &*m_size);
            } else if (frame && frame->kind == Kind::Start && m_pid == 0) {
                m_size ? startOnTerminal(frame->payload) : startOnPipes(frame->payload);
            }
            signalfd_siginfo info{};
            if (int status = 0; ::read(children.get(), &info, sizeof info) > 0 && m_pid > 0 &&
                                ::waitpid(m_pid, &status, WNOHANG) == m_pid) {
                m_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
            }
            if (m_status && !m_line.carrying() && !std::exchange(reported, true)) {
                m_line.send({Kind::Status, std::to_string(*m_status)});
            }
        }
    }

private:
    bool forkedChild() {
        m_pid = ::fork();
        if (m_pid < 0) {
            throw systemError("cannot start the command");
        }
        return m_pid == 0;
    }

    void startOnPipes(const std::string& words) {
        auto [inRead, inWrite] = makePipe();
        auto [outRead, outWrite] = makePipe();
        auto [errRead, errWrite] = makePipe();
        if (forkedChild()) {
            ::setsid();
            ::dup2(inRead.get(), STDIN_FILENO);
            ::dup2(outWrite.get(), STDOUT_FILENO);
            ::dup2(errWrite.get(), STDERR_FILENO);
            become(words);
        }
        setNonBlocking(inWrite.get());
        m_line.deliver(Kind::Input, std::move(inWrite));
        m_line.carry(Kind::Output, std::move(outRead));
        m_line.carry(Kind::Errors, std::move(errRead));
    }

    void startOnTerminal(const std::string& words) {
        int master = -1;
        int slave = -1;
        if (::openpty(&master, &slave, nullptr, nullptr, &*m_size) != 0) {
            throw systemError("cannot make a terminal");
        }
        m_terminal.reset(master);
        const Fd far(slave);
        if (forkedChild()) {
            m_terminal.reset();
            ::login_tty(slave);
            ::setenv("TERM", "xterm-256color", 0);
            become(words);
        }
        setNonBlocking(master);
        m_line.deliver(Kind::Input, copyOf(m_terminal));
        m_line.carry(Kind::Output, copyOf(m_terminal));
    }

    Tether m_line{Tether::End::Porter, STDIN_FILENO, STDOUT_FILENO};
    std::optional<winsize> m_size;
    Fd m_terminal;
    pid_t m_pid = 0;
    std::optional<int> m_status;
};

void relay() {
    ::signal(SIGPIPE, SIG_IGN);
    ::signal(SIGCHLD, SIG_DFL);
    ::signal(SIGHUP, SIG_IGN); // A terminal that is gone reads as a closed line.
    if (termios modes{}; ::tcgetattr(STDIN_FILENO, &modes) == 0) {
        ::cfmakeraw(&modes);
        modes.c_iflag &= ~static_cast<tcflag_t>(IXOFF);
        if (::tcsetattr(STDIN_FILENO, TCSAFLUSH, &modes) != 0) {
            throw systemError("cannot make the terminal raw");
        }
    }
    Job().serve();
}

const char* probe(const std::string& address, const std::string& port, const std::string& hex) {
    std::string request;
    for (std::size_t place = 0; place < hex.size(); place += 2) {
        request += static_cast<char>(std::stoi(hex.substr(place, 2), nullptr, 16));
    }
    if (!address.empty() && answers(address, static_cast<int>(parseInteger(port).value_or(0)), request)) {
        return "answered";
    }
    return hasInterface() ? "silent" : "isolated";
}

} // namespace
} // namespace nodgate::tether

int main(int count, char** arguments) {
    using namespace nodgate;
    try {
        const std::vector<std::string> words(arguments + 1, arguments + count);
        if (words.size() == 1 && words[0] == "relay") {
            tether::relay();
        } else if (words.size() == 4 && words[0] == "probe") {
            std::puts(tether::probe(words[1], words[2], words[3]));
        } else {
            throw badInput("nodgate-provider starts this program on a hosted machine");
        }
        return 0;
    } catch (const std::exception& exception) {
        std::fprintf(stderr, "nodgate-porter: %s\n", describe(exception).c_str());
        return 125;
    }
}
