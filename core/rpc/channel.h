#pragma once

#include "core/base/fd.h"
#include "core/rpc/message.h"

namespace nodgate::rpc {

/// Blocking messages over a unix stream socket.
class Channel {
public:
    explicit Channel(Fd socket) : m_socket(std::move(socket)) {}

    int fd() const { return m_socket.get(); }

    /// Sends one message, with a copy of the descriptor `attached` where that is not -1.
    void send(const Json& head, std::string_view body = {}, int attached = -1);
    /// Waits for the next message; nothing where the other side has closed.
    std::optional<Message> receive();

    /// For callers that poll(): reads once, and returns false where the other side has closed.
    /// On a non-blocking socket it never waits.
    bool fill();
    /// A message that has been read already.
    std::optional<Message> buffered() { return m_decoder.next(); }
    /// The descriptor that arrived last.
    Fd takeAttached() { return std::move(m_attached); }

private:
    Fd m_socket;
    Fd m_attached;
    Decoder m_decoder;
};

} // namespace nodgate::rpc
