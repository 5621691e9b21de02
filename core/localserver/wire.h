#pragma once

#include "core/base/fd.h"
#include "core/http/parser.h"
#include "core/tls/session.h"

namespace nodgate::localserver {

/// A listening socket on 127.0.0.1, at a port that the kernel picks.
Fd listenOnLoopback();
std::uint16_t portOf(int socket);
Fd connectToLoopback(std::uint16_t port);

/// Either end of a blocking connection, plain or TLS.
class Wire {
public:
    explicit Wire(Fd socket);

    int fd() const { return m_socket.get(); }
    /// Runs the handshake; false where it fails.
    bool startTls(std::unique_ptr<tls::Session> session);
    const tls::Session* session() const { return m_tls.get(); }

    /// False where the peer has gone.
    bool write(std::string_view bytes);
    /// Waits for the peer once and adds to input(); false where the connection has ended.
    bool fill();
    /// What has arrived and was not yet taken out.
    std::string& input() { return m_input; }
    /// Reads until `parser` has a whole head, or a whole message; false where the connection ends first.
    bool readHead(http::Parser& parser);
    bool readMessage(http::Parser& parser, std::string& body);
    /// Whether the peer ended the connection in good order: with close_notify, where there is TLS.
    bool endedCleanly() const { return m_endedCleanly; }

    /// Ends this side in good order. Reading goes on.
    void finishWriting();
    /// Drops the connection with a reset.
    void reset();

private:
    bool advance(http::Parser& parser, std::string& body);
    bool sendRaw(std::string_view bytes);

    Fd m_socket;
    std::unique_ptr<tls::Session> m_tls;
    std::string m_input;
    bool m_endedCleanly = false;
};

} // namespace nodgate::localserver
