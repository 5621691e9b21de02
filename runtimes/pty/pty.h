#pragma once

#include "core/base/fd.h"
#include "runtimes/process/typed_lines.h"

#include <functional>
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
    /// With `relayed` the real terminal is on another machine, and this is only a pair of sockets that leads
    /// there, which spares each key two turns through the kernel's terminal layer.
    Pty(TerminalSize size, bool echo, bool relayed = false);
    ~Pty();

    int masterFd() const;
    int slaveFd() const;
    void closeSlave();
    void resize(TerminalSize size);
    /// For whoever relays it.
    TerminalSize size() const { return m_size; }
    bool echoes() const { return m_echo; }
    void whenResized(std::function<void()> callback) { m_resized = std::move(callback); }

    /// Appends what the agent has written, if anything. Returns false once no process has it open.
    bool read(std::string& out) const;

    /// Queues input for the agent and writes as much as fits.
    void write(std::string_view bytes);
    /// Writes more of the queue; call it when the master is writable.
    void flush();
    std::size_t queued() const { return m_input.size() - m_written; }

private:
    std::unique_ptr<KPty> m_pty; ///< Null where it is relayed.
    std::pair<Fd, Fd> m_relay;
    TerminalSize m_size;
    bool m_echo;
    std::function<void()> m_resized;
    std::string m_input;
    std::size_t m_written = 0;
    TypedLines m_lines;
};

} // namespace nodgate::runtime
