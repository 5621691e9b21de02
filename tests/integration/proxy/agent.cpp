#include "tests/integration/proxy/agent.h"

#include <sys/socket.h>

namespace nodgate::test {

std::string Reply::header(std::string_view name) const {
    const std::string* value = http::findHeader(head.headers, name);
    return value != nullptr ? *value : std::string();
}

Agent::Agent(const GateHost& gate, int patienceSeconds)
    : m_connector(gate.ready()["ca_cert"].str(), tls::Roots::GivenStrictly),
      m_wire(localserver::connectToLoopback(gate.port())) {
    const timeval patience{.tv_sec = patienceSeconds};
    ::setsockopt(m_wire.fd(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
}

Agent& Agent::connect(const std::string& authority) {
    const Reply reply =
        send("CONNECT " + authority + " HTTP/1.1\r\n\r\n").read(http::Parser::Kind::ResponseWithoutBody);
    if (reply.head.status != 200) {
        throw refused("CONNECT got " + std::to_string(reply.head.status));
    }
    return *this;
}

bool Agent::startTls(const std::string& host) {
    return m_wire.startTls(m_connector.connect(host));
}

Agent& Agent::secure(const std::string& host) {
    if (!connect(host + ":443").startTls(host)) {
        throw refused("the handshake failed: " + m_wire.session()->failure());
    }
    return *this;
}

Agent& Agent::send(std::string_view bytes) {
    m_wire.write(bytes);
    return *this;
}

Reply Agent::read(http::Parser::Kind kind) {
    http::Parser parser(kind);
    Reply reply;
    reply.complete = m_wire.readMessage(parser, reply.body);
    reply.head = std::move(parser.head());
    return reply;
}

bool Agent::waitFor(std::string_view text) {
    while (m_wire.input().find(text) == std::string::npos) {
        if (!m_wire.fill()) {
            return false;
        }
    }
    return true;
}

bool Agent::isClosed() {
    errno = 0;
    while (m_wire.fill()) {
    }
    return errno != EAGAIN && m_wire.input().empty();
}

std::string requestText(const std::string& method, const std::string& target, const std::string& headers,
                        const std::string& body) {
    const std::string length = body.empty() ? "" : "Content-Length: " + std::to_string(body.size()) + "\r\n";
    return method + " " + target + " HTTP/1.1\r\nHost: api.test\r\n" + headers + length + "\r\n" + body;
}

std::string gzipped(const std::string& text) {
    return execute({.arguments = {"gzip", "-1"}, .input = text}).out;
}

} // namespace nodgate::test
