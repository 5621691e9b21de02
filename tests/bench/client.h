#pragma once

#include "core/localserver/wire.h"

namespace nodgate::bench {

/// How a load reaches the upstream.
class Way {
public:
    /// Both ports are on 127.0.0.1. A `proxyPort` of 0 means none.
    Way(std::uint16_t port, std::uint16_t proxyPort, const std::string& caPem);
    /// As an agent's $HTTPS_PROXY and $SSL_CERT_FILE say.
    static Way fromEnvironment(std::uint16_t port);

    /// A new connection, with a full handshake and a verified certificate.
    localserver::Wire connect() const;
    const std::string& authority() const { return m_authority; }

private:
    std::string m_authority;
    std::uint16_t m_firstPort;
    bool m_proxied;
    tls::Owned<ssl_ctx_st> m_context;
};

/// One connection, with one request under way at a time. It throws where a reply is wrong or missing.
class Client {
public:
    explicit Client(const Way& way) : m_way(way), m_wire(way.connect()) {}

    int fd() const { return m_wire.fd(); }
    /// A GET, or with a `body` a POST as a model's client sends it.
    void send(std::string target, std::string_view body = {});
    /// Reads once and adds to body(); true where that completes the reply.
    bool receive();
    /// The same, for a reply that must be bodyFor() its request.
    bool receiveSmall();
    std::string& body() { return m_body; }
    /// Sends, and waits for the small reply.
    void exchange(std::string target, std::string_view body = {});
    void close() { m_wire.finishWriting(); }

private:
    const Way& m_way;
    localserver::Wire m_wire;
    http::Parser m_reply{http::Parser::Kind::Response};
    std::string m_target;
    std::size_t m_sentBytes = 0;
    std::string m_body;
};

/// The variable that holds the model's key.
constexpr const char* keyVariable = "BENCH_MODEL_KEY";
constexpr int patienceSeconds = 60;

} // namespace nodgate::bench
