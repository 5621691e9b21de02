#include "tests/bench/terminal.h"

#include "core/base/text.h"
#include "tests/bench/rows.h"
#include "tests/bench_support/machine.h"
#include "tests/bench_support/programs.h"

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <unistd.h>

#include <array>

namespace nodgate::bench {
namespace {

constexpr int terminalPatienceMs = 120'000;

} // namespace

Terminal::Terminal(const std::vector<std::string>& client, runtime::Environment environment) {
    int master = -1;
    int slave = -1;
    const winsize size{.ws_row = 40, .ws_col = 120};
    if (::openpty(&master, &slave, nullptr, nullptr, &size) != 0) {
        throw systemError("cannot open a pseudo-terminal");
    }
    m_master.reset(master);
    const Fd theirs(slave);
    environment.insert({{"TERM", "xterm-256color"}, {"LANG", "C.UTF-8"}});
    m_client.emplace(client, environment, std::vector{slave, slave, slave});
}

void Terminal::type(std::string_view keys) const {
    writeAll(m_master.get(), keys);
}

bool Terminal::read(std::string& out, int patienceMs) const {
    stopIfInterrupted();
    if (pollfd readable{m_master.get(), POLLIN, 0}; ::poll(&readable, 1, patienceMs) <= 0) {
        stopIfInterrupted();
        return patienceMs == 0 ? false : throw refused("a terminal has gone silent");
    }
    std::array<char, 8192> buffer; // Filled by read().
    const ssize_t count = ::read(m_master.get(), buffer.data(), buffer.size());
    out.append(buffer.data(), std::max<ssize_t>(count, 0));
    return count > 0;
}

void Terminal::await(std::string_view text) const {
    for (std::string seen; seen.find(text) == std::string::npos;) {
        if (!read(seen, terminalPatienceMs)) {
            throw refused("the terminal did not show " + std::string(text) + " after: " + elided(seen, 500));
        }
    }
}

void Terminal::skip() const {
    for (std::string seen; read(seen, 0);) {
    }
}

void Terminal::awaitEnd() {
    std::string last;
    for (std::string seen; read(seen, terminalPatienceMs); seen.clear()) {
        last.swap(seen);
    }
    if (m_client.value().wait() != 0) {
        throw refused("a terminal's client failed: " + elided(last, 500));
    }
}

Typist::Typist(const std::vector<std::string>& client, const runtime::Environment& environment)
    : m_terminal(client, environment) {
    m_terminal.await("ready_");
}

void Typist::typeKey() {
    // No escape sequence that paints a screen holds one of these. A line that is painted again shows the
    // keys before, but only once the new one has arrived.
    constexpr std::string_view keys = "&*+,-./";
    const std::string_view key = keys.substr(microseconds.size() % keys.size(), 1);
    m_terminal.skip();
    const double began = nowMicroseconds();
    m_terminal.type(key);
    m_terminal.await(key);
    microseconds.push_back(nowMicroseconds() - began);
}

std::string Typist::summary() const {
    return "median " + figure(median(microseconds)) + " µs, p99 " + figure(percentile(microseconds, 0.99)) +
           " µs";
}

Tmux::Tmux(fs::path folder) : m_folder(std::move(folder)), m_program(installed("tmux", "tmux")) {
    writeFile(m_folder / "tmux.conf",
              "set -g status off\nset -g default-shell /bin/sh\nset -g history-limit 10000\n");
}

Tmux::~Tmux() {
    try {
        runtime::Child(command({"kill-server"}), {}, {-1, -1, -1}).wait();
    } catch (const Error& error) {
        std::fprintf(stderr, "%s\n", describe(error).c_str());
    }
}

std::vector<std::string> Tmux::command(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(),
                     {m_program, "-u", "-S", m_folder / "tmux", "-f", m_folder / "tmux.conf"});
    return arguments;
}

} // namespace nodgate::bench
