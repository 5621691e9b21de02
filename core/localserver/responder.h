#pragma once

#include "core/http/message.h"

#include <chrono>

namespace nodgate::localserver {

class Wire;

/// Answers one request. Whatever returns a bool gives false once the client has gone or the server stops.
class Responder {
public:
    Responder(Wire& wire, bool headOnly) : m_wire(wire), m_headOnly(headOnly) {}

    /// A whole reply, with its Content-Length.
    bool reply(int status, std::string_view body, const http::Headers& headers = {});

    /// Begins a chunked reply. It ends with endStream(), or when the handler returns.
    bool beginStream(int status, const http::Headers& headers = {});
    bool chunk(std::string_view bytes);
    bool endStream();
    /// Stays silent for a while.
    bool pause(std::chrono::milliseconds time);

    /// Sends bytes as they are.
    bool raw(std::string_view bytes);
    /// The connection itself, for a handler that goes on in another protocol. It ends with the handler.
    Wire& takeOver();
    /// Ends the connection in good order.
    void close();
    /// Breaks the connection: no final chunk, no close_notify, and a TCP reset.
    void cut();

private:
    friend class Server;

    /// Completes what the handler left open; false where the connection cannot go on.
    bool finish();

    Wire& m_wire;
    bool m_headOnly;
    bool m_answered = false;
    bool m_streaming = false;
    bool m_open = true;
};

} // namespace nodgate::localserver
