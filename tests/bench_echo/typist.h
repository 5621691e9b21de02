#pragma once

#include "runtimes/process/child.h"
#include "runtimes/pty/pty.h"

namespace nodgate::bench {

/// Types into a client on a terminal, and times each key until it comes back there.
class Typist {
public:
    /// What the client must lead to. A program echoes each key, as an agent's interface does.
    static constexpr const char* echoScript = "stty raw -echo; printf 'ready%s' _; exec cat";

    /// Returns once the script is ready.
    Typist(const std::vector<std::string>& client, const runtime::Environment& environment);

    void typeKey();
    /// Forgets the times so far.
    void reset() { m_times.clear(); }
    /// In microseconds.
    std::int64_t percentile(std::size_t percent) const;

private:
    void awaitText(std::string_view text) const;

    runtime::Pty m_terminal;
    runtime::Child m_client;
    std::size_t m_typed = 0;
    std::vector<std::int64_t> m_times;
};

} // namespace nodgate::bench
