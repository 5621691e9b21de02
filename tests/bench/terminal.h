#pragma once

#include "runtimes/process/child.h"

#include <optional>

namespace nodgate::bench {

/// A client, such as `nodgate attach` or tmux, on a terminal of 120 columns and 40 rows that draws nothing.
class Terminal {
public:
    Terminal(const std::vector<std::string>& client, runtime::Environment environment);

    void type(std::string_view keys) const;
    /// Reads until `text` has come.
    void await(std::string_view text) const;
    /// Drops what has come so far.
    void skip() const;
    /// Reads until the client has ended. Throws unless it exits with 0.
    void awaitEnd();

private:
    /// False once the client has closed the terminal.
    bool read(std::string& out, int patienceMs) const;

    Fd m_master;
    std::optional<runtime::Child> m_client;
};

/// Types into a client, and times each key until it comes back.
class Typist {
public:
    /// What the client must lead to. A program echoes each key, as an agent's interface does, on a screen
    /// that is full.
    static constexpr const char* echoScript =
        "stty raw -echo; printf %04800d 0; printf 'ready%s' _; exec cat";

    /// Returns once the script is ready.
    Typist(const std::vector<std::string>& client, const runtime::Environment& environment);

    void typeKey();
    /// Such as "median 120 µs, p99 300 µs".
    std::string summary() const;

    std::vector<double> microseconds;

private:
    Terminal m_terminal;
};

/// A tmux server of its own, which starts with its first session and ends with the object. Throws Missing.
class Tmux {
public:
    explicit Tmux(fs::path folder);
    Tmux(const Tmux&) = delete;
    Tmux& operator=(const Tmux&) = delete;
    ~Tmux();

    /// `tmux ARGUMENTS...`, for this server.
    std::vector<std::string> command(std::vector<std::string> arguments) const;

private:
    fs::path m_folder;
    std::string m_program;
};

} // namespace nodgate::bench
