#include "tests/bench/client.h"

#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "tests/bench/upstream.h"

#include <openssl/ssl.h>
#include <sys/socket.h>

namespace nodgate::bench {

Way::Way(std::uint16_t port, std::uint16_t proxyPort, const std::string& caPem)
    : m_authority("127.0.0.1:" + std::to_string(port)), m_firstPort(proxyPort != 0 ? proxyPort : port),
      m_proxied(proxyPort != 0), m_context(SSL_CTX_new(TLS_client_method())) {
    tls::require(m_context != nullptr, "set up a TLS client");
    const auto reader = tls::readerOf(caPem);
    while (const tls::Owned<X509> root{PEM_read_bio_X509(reader.get(), nullptr, nullptr, nullptr)}) {
        X509_STORE_add_cert(SSL_CTX_get_cert_store(m_context.get()), root.get());
    }
    SSL_CTX_set_verify(m_context.get(), SSL_VERIFY_PEER, nullptr);
    X509_VERIFY_PARAM_set1_ip_asc(SSL_CTX_get0_param(m_context.get()), "127.0.0.1");
}

Way Way::fromEnvironment(std::uint16_t port) {
    const std::string proxy = environmentValue("HTTPS_PROXY");
    if (!proxy.starts_with("http://127.0.0.1:")) {
        throw badInput("HTTPS_PROXY does not name a proxy on 127.0.0.1",
                       "Run `nodgate-bench` with no `load`.");
    }
    return {port, Url::parse(proxy).endpoint.port, readFile(environmentValue("SSL_CERT_FILE"), 16 << 20)};
}

localserver::Wire Way::connect() const {
    localserver::Wire wire(localserver::connectToLoopback(m_firstPort));
    const timeval patience{.tv_sec = patienceSeconds};
    ::setsockopt(wire.fd(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (m_proxied) {
        http::Parser reply(http::Parser::Kind::ResponseWithoutBody);
        wire.write("CONNECT " + m_authority + " HTTP/1.1\r\nHost: " + m_authority + "\r\n\r\n");
        if (!wire.readHead(reply) || reply.head().status != 200) {
            throw refused("the proxy refused CONNECT");
        }
    }
    tls::Owned<SSL> ssl(SSL_new(m_context.get()));
    SSL_set_connect_state(ssl.get());
    if (!wire.startTls(std::make_unique<tls::Session>(std::move(ssl), "127.0.0.1"))) {
        throw refused("the TLS handshake failed: " + wire.session()->failure());
    }
    return wire;
}

void Client::send(std::string target, std::string_view body) {
    m_target = std::move(target);
    m_sentBytes = body.size();
    m_reply = http::Parser(http::Parser::Kind::Response);
    m_body.clear();
    std::string request = (body.empty() ? "GET " : "POST ") + m_target +
                          " HTTP/1.1\r\nHost: " + m_way.authority() +
                          "\r\nUser-Agent: nodgate-bench\r\nAccept: */*\r\n";
    if (!body.empty()) {
        http::appendHeader(request, "X-Api-Key", environmentValue(keyVariable));
        http::appendHeader(request, "Content-Type", "application/json");
        http::appendHeader(request, "Content-Length", std::to_string(body.size()));
    }
    m_wire.write(request.append("\r\n").append(body));
}

bool Client::receive() {
    if (!m_wire.fill()) {
        throw refused("the connection ended with no reply to " + m_target);
    }
    while (const std::size_t used = m_reply.feed(m_wire.input(), m_body)) {
        m_wire.input().erase(0, used);
    }
    if (m_reply.headDone() && m_reply.head().status != 200) {
        throw refused("the reply to " + m_target + " is " + std::to_string(m_reply.head().status) + " " +
                      elided(m_body, 500));
    }
    return m_reply.done();
}

bool Client::receiveSmall() {
    const bool done = receive();
    if (done && m_body != bodyFor(m_sentBytes == 0 ? m_target : std::to_string(m_sentBytes))) {
        throw refused("the reply to " + m_target + " is wrong: " + m_body);
    }
    return done;
}

void Client::exchange(std::string target, std::string_view body) {
    send(std::move(target), body);
    while (!receiveSmall()) {
    }
}

} // namespace nodgate::bench
