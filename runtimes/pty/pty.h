#pragma once

#include "runtimes/process/typed_lines.h"

#include <memory>
#include <string>

class KPty;

namespace nodgate::runtime {

struct TerminalSize {
    int rows = 24;
    int cols = 80;

    bool operator==(const TerminalSize&) const = default;
};

/// A pseudo-terminal whose master side never blocks.
class Pty {
public:
    Pty(TerminalSize size, bool echo);
    ~Pty();

    int masterFd() const;
    int slaveFd() const;
    void closeSlave();
    void resize(TerminalSize size);

    /// Appends what the agent has written, if anything. Returns false once no process has it open.
    bool read(std::string& out) const;

    /// Queues input for the agent and writes as much as fits.
    void write(std::string_view bytes);
    /// Writes more of the queue; call it when the master is writable.
    void flush();
    std::size_t queued() const { return m_input.size() - m_written; }

private:
    std::unique_ptr<KPty> m_pty;
    std::string m_input;
    std::size_t m_written = 0;
    TypedLines m_lines;
};

} // namespace nodgate::runtime
