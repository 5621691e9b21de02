#pragma once

#include "core/base/fd.h"

#include <poll.h>

#include <string>

namespace nodgate::browser {

/// A connection that never blocks.
class Wire {
public:
    explicit Wire(Fd socket);
    virtual ~Wire() = default;

    pollfd watch(bool reading) const;
    /// Reads what has come.
    void receive();
    /// Writes what it can.
    void flush();

    void send(std::string_view bytes) { m_queued.append(bytes); }
    std::size_t backlog() const { return m_queued.size() + m_sending.size() - m_sent; }
    bool ended() const { return m_ended; }

    std::string input; ///< Whoever uses a part of it erases that.

protected:
    /// As read() and write(), where EAGAIN means later.
    virtual ssize_t readSome(char* bytes, std::size_t size);
    virtual ssize_t writeSome(const char* bytes, std::size_t size);

private:
    Fd m_socket;
    std::string m_queued;
    std::string m_sending; ///< It does not move, since TLS must be offered the same bytes again.
    std::size_t m_sent = 0;
    bool m_ended = false;
};

} // namespace nodgate::browser
