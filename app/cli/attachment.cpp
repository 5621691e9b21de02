#include "app/cli/attachment.h"

#include "core/base/text.h"
#include "core/terminal/ansi_painter.h"
#include "core/terminal/frame_lane.h"
#include "core/terminal/plain_text.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <set>

namespace nodgate::cli {
namespace {

constexpr char detachKey = 0x1D;  // Ctrl-]
constexpr char endOfInput = 0x04; // Ctrl-D
/// Waking for a reply would delay each key's echo, so only now and then is one asked for. The daemon refuses
/// input only once megabytes are unread, and the last reply said that nothing was.
constexpr std::size_t mostUnconfirmedInput = 1024;

winsize terminalSize() {
    winsize size{};
    if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row == 0 || size.ws_col == 0) {
        return {.ws_row = 24, .ws_col = 80};
    }
    return size;
}

/// The user's terminal in raw mode, showing the run, for as long as the object lives.
class PaintedTerminal {
public:
    PaintedTerminal() {
        ::tcgetattr(STDIN_FILENO, &m_saved);
        termios raw = m_saved;
        ::cfmakeraw(&raw);
        ::tcsetattr(STDIN_FILENO, TCSADRAIN, &raw);
        print(painter.begin(terminalSize().ws_row, terminalSize().ws_col));
    }
    PaintedTerminal(const PaintedTerminal&) = delete;
    PaintedTerminal& operator=(const PaintedTerminal&) = delete;
    ~PaintedTerminal() {
        const std::string last = painter.end();
        [[maybe_unused]] const auto written = ::write(STDOUT_FILENO, last.data(), last.size());
        ::tcsetattr(STDIN_FILENO, TCSADRAIN, &m_saved);
    }

    terminal::AnsiPainter painter;

private:
    termios m_saved{};
};

class Attachment {
public:
    Attachment(rpc::Client& daemon, const Json& run, Role role)
        : m_daemon(daemon), m_run(run["id"].str()), m_role(role),
          m_sinceMs(role == Role::Starter ? run["resumed_ms"].integer() - run["started_ms"].integer() : 0) {
        const sigset_t signals = holdSignals();
        m_signals.reset(::signalfd(-1, &signals, SFD_CLOEXEC));
    }

    /// Returns whether the run has ended; else the user left.
    bool follow() {
        const Json now = m_daemon.call("subscribe", Json::object({{"brief", true}})).head;
        if (hasTerminal()) {
            startPainting();
            m_ending = m_daemon.request("run.wait", about(m_run));
        } else {
            askForOutput(0);
        }
        announce(now["approvals"]);
        while (!m_ended && !m_left) {
            if (const auto message = m_daemon.pendingEvent()) {
                handle(*message);
            } else {
                wait();
            }
        }
        m_terminal.reset();
        print(m_plain.finish());
        return m_ended;
    }

private:
    void startPainting() {
        m_terminal.emplace();
        m_daemon.notify("terminal.resize", withTerminalSize(about(m_run)));
        m_daemon.notify("terminal.watch", about(m_run));
        offerLanes();
    }

    /// Pipes that shorten a key's way and its echo's. Where the daemon takes neither, all goes by requests
    /// and events.
    void offerLanes() {
        std::array<int, 2> ends{};
        if (::pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK | O_DIRECT) == 0) {
            const Fd theirs(ends[1]);
            m_frameLane.reset(ends[0]);
            m_daemon.request("terminal.frameLane", about(m_run), {}, theirs.get());
        }
        if (::pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) == 0) {
            // The reading end stays open here too, so that a write raises no SIGPIPE.
            m_keyLaneExit.reset(ends[0]);
            m_keyLane.reset(ends[1]);
            m_keyLaneOffer = m_daemon.request("terminal.keyLane", about(m_run), {}, ends[0]);
        }
    }

    void readFrameLane() {
        std::array<char, terminal::largestLanePacket> packet; // Filled by read().
        const ssize_t count = ::read(m_frameLane.get(), packet.data(), packet.size());
        if (count == 0) {
            m_frameLane.reset();
        } else if (count > 0) {
            const std::string_view frame =
                m_frames.fromLane({packet.data(), static_cast<std::size_t>(count)});
            if (!frame.empty() && m_terminal) {
                print(m_terminal->painter.paint(frame));
            }
        }
    }

    void askForOutput(const Json& cursor) {
        m_output = m_daemon.request(
            "run.output", about(m_run).set("after", cursor).set("since_ms", m_sinceMs).set("follow", true));
    }

    void wait() {
        // A background job that read the terminal would be stopped.
        const pid_t foreground = ::tcgetpgrp(STDIN_FILENO);
        const bool reading = m_inputOpen && m_refused.empty() && m_writing == 0 &&
                             (foreground < 0 || foreground == ::getpgrp());
        std::array<pollfd, 4> watched{{{m_daemon.fd(), POLLIN, 0},
                                       {m_signals.get(), POLLIN, 0},
                                       {reading ? STDIN_FILENO : -1, POLLIN, 0},
                                       {m_frameLane.get(), POLLIN, 0}}};
        if (::poll(watched.data(), watched.size(), m_refused.empty() ? -1 : 100) == 0) {
            type(std::exchange(m_refused, {}));
        }
        if (watched[3].revents != 0) {
            readFrameLane();
        }
        if (watched[0].revents != 0) {
            m_daemon.fill();
        }
        if (signalfd_siginfo info{};
            watched[1].revents != 0 && ::read(m_signals.get(), &info, sizeof info) > 0) {
            handleSignal(static_cast<int>(info.ssi_signo));
        }
        if (watched[2].revents != 0) {
            readInput();
        }
    }

    void handle(const rpc::Message& message) {
        const Json& head = message.head;
        const std::int64_t id = head["id"].integer(-1);
        if (id == m_writing) {
            // Input that the agent has no room for yet is offered again.
            m_refused = head.has("error") ? std::move(m_typed) : "";
            m_writing = 0;
            m_credit = m_terminal && head["result"]["unread"].integer(-1) == 0 ? mostUnconfirmedInput : 0;
        } else if (id == m_keyLaneOffer) {
            if (head.has("error")) {
                m_keyLane.reset();
            }
        } else if (id == m_output) {
            if (head.has("error")) {
                throw rpc::errorFromJson(head["error"]);
            }
            print(m_plain.feed(message.body));
            m_ended = head["result"]["ended"].boolean();
            askForOutput(head["result"]["cursor"]);
        } else if (id == m_ending) {
            m_lastFrame =
                m_daemon.request("terminal.text", about(m_run)); // Its reply follows the last frame.
        } else if (id == m_lastFrame) {
            m_ended = true;
        } else if (head["event"].str() == "terminal.frame" && m_terminal) {
            if (m_frames.fromDaemon(head["number"].integer())) {
                print(m_terminal->painter.paint(message.body));
            }
        } else if (head["event"].str() == "approvals.changed") {
            announce(head["approvals"]);
        } else if (head["event"].str() == "run.changed" && head["run"]["id"].str() == m_run) {
            announcePause(head["run"]["state"].str() == "paused");
        }
    }

    /// A quota or the threat level pauses a run unasked, which would look like a hang.
    void announcePause(bool paused) {
        if (std::exchange(m_paused, paused) == paused) {
            return;
        }
        const std::string advice =
            "`nodgate events " + m_run + "` says why, and `nodgate resume " + m_run + "` goes on.";
        if (m_terminal) {
            paused ? print(m_terminal->painter.notice("Paused: " + advice)) : announce(Json(m_approvals));
        } else if (paused) {
            tell("the run is paused. " + advice);
        }
    }

    void handleSignal(int signal) {
        if (signal == SIGWINCH) {
            if (m_terminal) {
                m_terminal->painter.resize(terminalSize().ws_row, terminalSize().ws_col);
                m_daemon.notify("terminal.resize", withTerminalSize(about(m_run)));
                m_resizing = true;
            }
        } else if (m_role == Role::Starter && signal != SIGHUP) {
            m_daemon.notify("run.stop", about(m_run));
        } else {
            m_left = true;
        }
    }

    void readInput() {
        std::array<char, 65536> buffer; // Filled by read().
        std::string bytes(buffer.data(),
                          std::max<ssize_t>(0, ::read(STDIN_FILENO, buffer.data(), buffer.size())));
        if (bytes.empty()) {
            m_inputOpen = false;
            m_left = m_terminal.has_value();
            // The first Ctrl-D only hands over an unfinished line.
            bytes.assign(m_role == Role::Starter && !m_terminal ? (m_midLine ? 2 : 1) : 0, endOfInput);
        } else if (const auto at = bytes.find(detachKey); m_terminal && at != std::string::npos) {
            bytes.resize(at);
            m_left = true;
        }
        if (!bytes.empty()) {
            m_midLine = bytes.back() != '\n';
            type(std::move(bytes));
        }
    }

    void type(std::string bytes) {
        // Credit comes with a reply, so the daemon has taken or refused the lane, and has seen all that was
        // typed before. Only a new size could still be overtaken.
        if (!std::exchange(m_resizing, false) && bytes.size() < m_credit) {
            m_credit -= bytes.size();
            if (!m_keyLane) {
                m_daemon.notify("terminal.write", about(m_run), bytes);
                return;
            }
            if (::write(m_keyLane.get(), bytes.data(), bytes.size()) > 0) {
                return; // So few bytes go whole or not at all.
            }
        }
        m_typed = std::move(bytes);
        m_writing = m_daemon.request("terminal.write", about(m_run), m_typed);
    }

    /// Keys typed here go to the agent, so they can never answer; this only says how to.
    void announce(const Json& approvals) {
        m_approvals = approvals;
        for (const Json& approval : approvals.items()) {
            const std::string& id = approval["id"].str();
            if (approval["run"].str() != m_run || !m_announced.insert(id).second) {
                continue;
            }
            if (!m_terminal) {
                tell("waiting for approval: " + revealed(approval["summary"].str()) +
                     "\n  Answer in the window, or " +
                     join({"with `nodgate approve ", id, "` or `nodgate deny ", id, "`."}, ""));
            }
        }
        if (m_terminal && !m_paused) {
            const auto ours = std::ranges::find(approvals.items(), m_run,
                                                [](const Json& each) { return each["run"].str(); });
            print(m_terminal->painter.notice(ours == approvals.items().end()
                                                 ? ""
                                                 : "Waiting: nodgate approve " + (*ours)["id"].str() + " | " +
                                                       revealed((*ours)["summary"].str())));
        }
    }

    rpc::Client& m_daemon;
    std::string m_run;
    Role m_role;
    std::int64_t m_sinceMs; ///< Leaves out what a resumed run printed before.
    Fd m_signals;
    std::optional<PaintedTerminal> m_terminal;
    terminal::PlainText m_plain;
    std::set<std::string> m_announced;
    Json m_approvals;
    bool m_paused = false;
    Fd m_frameLane;
    terminal::FrameOrder m_frames;
    Fd m_keyLane;
    Fd m_keyLaneExit;

    // The ids of requests whose replies are due.
    std::int64_t m_output = 0;
    std::int64_t m_ending = 0;
    std::int64_t m_lastFrame = 0;
    std::int64_t m_writing = 0;
    std::int64_t m_keyLaneOffer = 0;

    std::string m_typed;
    std::string m_refused;
    std::size_t m_credit = 0; ///< How much may be typed without asking for a reply.
    bool m_resizing = false;
    bool m_midLine = false;
    bool m_inputOpen = true;
    bool m_ended = false;
    bool m_left = false;
};

} // namespace

sigset_t holdSignals() {
    sigset_t signals;
    ::sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGWINCH, SIGPIPE}) {
        ::sigaddset(&signals, signal);
    }
    ::sigprocmask(SIG_BLOCK, &signals, nullptr);
    return signals;
}

bool hasTerminal() {
    // A terminal that is not the controlling one has no jobs.
    const pid_t foreground = ::tcgetpgrp(STDIN_FILENO);
    return ::isatty(STDIN_FILENO) == 1 && ::isatty(STDOUT_FILENO) == 1 &&
           (foreground < 0 || foreground == ::getpgrp());
}

Json withTerminalSize(Json params) {
    if (hasTerminal()) {
        params.set("rows", terminalSize().ws_row).set("cols", terminalSize().ws_col);
    }
    return params;
}

int attach(rpc::Client& daemon, const Json& run, Role role) {
    const std::string& id = run["id"].str();
    bool ended = false;
    try {
        ended = Attachment(daemon, run, role).follow();
    } catch (const Error&) {
        // As in any pipeline, the writer ends when nobody reads.
        if (sigset_t pending;
            role == Role::Starter && ::sigpending(&pending) == 0 && ::sigismember(&pending, SIGPIPE) == 1) {
            daemon.call("run.stop", about(id));
            return 128 + SIGPIPE;
        }
        throw;
    }
    if (!ended) {
        tell("detached; the run goes on. `nodgate attach " + id + "` returns to it.");
        return 0;
    }
    tellWarnings(daemon.call("run.get", about(id)).head, run["warnings"].items().size());
    return awaitStatus(daemon, id);
}

} // namespace nodgate::cli
