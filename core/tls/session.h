#pragma once

#include "core/tls/owned.h"

#include <string_view>

namespace nodgate::tls {

/// One end of a TLS connection, with no I/O of its own: each call appends to `wire` what must be
/// sent to the peer.
class Session {
public:
    enum class State { Handshake, Open, Closed, Failed };

    /// `peerName` is the host that the connection is for.
    Session(Owned<ssl_st> ssl, std::string peerName);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// A server's end. In a context given to insistOnName(), the client may name only `host`.
    static std::unique_ptr<Session> accept(ssl_ctx_st* context, std::string host = {});
    static void insistOnName(ssl_ctx_st* context);
    static Session& of(const ssl_st* ssl);

    /// Takes all of `bytes` from the peer and appends what they decrypt to. A client starts its
    /// handshake by receiving nothing.
    void receive(std::string_view bytes, std::string& plain, std::string& wire);
    void send(std::string_view plain, std::string& wire);
    /// Says that everything was sent (close_notify).
    void close(std::string& wire);

    /// Closed means that the peer has said close_notify; sending still works.
    State state() const { return m_state; }
    const std::string& failure() const { return m_failure; }
    const std::string& peerName() const { return m_peerName; }
    bool resumed() const;

private:
    struct Callbacks;

    void settle(int result);

    std::string m_peerName;
    std::string m_failure;
    std::string_view m_incoming;
    std::string* m_wire = nullptr;
    State m_state = State::Handshake;
    Owned<ssl_st> m_ssl;
};

} // namespace nodgate::tls
