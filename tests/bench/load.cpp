#include "tests/bench/load.h"

#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/localserver/wire.h"
#include "core/tls/connector.h"

#include <sys/epoll.h>
#include <sys/socket.h>

#include <chrono>

namespace nodgate::bench {
namespace {

using Clock = std::chrono::steady_clock;
using ReplyKind = http::Parser::Kind;
constexpr int patienceSeconds = 30;

class Client {
public:
    Client(const Load& load, const Way& way, tls::Connector& connector)
        : m_authority("127.0.0.1:" + std::to_string(load.port)),
          m_wire(localserver::connectToLoopback(way.proxyPort != 0 ? way.proxyPort : load.port)) {
        const timeval patience{.tv_sec = patienceSeconds};
        ::setsockopt(fd(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
        if (way.proxyPort != 0) {
            http::Parser reply(ReplyKind::ResponseWithoutBody);
            m_wire.write("CONNECT " + m_authority + " HTTP/1.1\r\nHost: " + m_authority + "\r\n\r\n");
            if (!m_wire.readHead(reply) || reply.head().status != 200) {
                throw refused("the proxy refused CONNECT");
            }
        }
        if (!m_wire.startTls(connector.connect("127.0.0.1"))) {
            throw refused("the TLS handshake failed: " + m_wire.session()->failure());
        }
    }

    int fd() const { return m_wire.fd(); }

    void send(std::int64_t number) {
        m_target = targetOf(number);
        m_reply = http::Parser(ReplyKind::Response);
        m_body.clear();
        m_wire.write("GET " + m_target + " HTTP/1.1\r\nHost: " + m_authority +
                     "\r\nUser-Agent: nodgate-bench\r\nAccept: */*\r\n\r\n");
    }

    /// Reads once; true where that completes the reply.
    bool receive() {
        if (!m_wire.fill()) {
            throw refused("the connection ended with no reply to " + m_target);
        }
        while (const std::size_t used = m_reply.feed(m_wire.input(), m_body)) {
            m_wire.input().erase(0, used);
        }
        if (m_reply.done() && (m_reply.head().status != 200 || m_body != bodyFor(m_target))) {
            throw refused("the reply to " + m_target + " is wrong: " + std::to_string(m_reply.head().status) +
                          " " + m_body);
        }
        return m_reply.done();
    }

private:
    std::string m_authority;
    localserver::Wire m_wire;
    http::Parser m_reply{ReplyKind::Response};
    std::string m_target;
    std::string m_body;
};

/// Sends at least one request on each client, and more until `end`. Returns when all are answered.
void drive(std::vector<Client>& clients, Clock::time_point end, std::int64_t& sent) {
    const Fd poller(::epoll_create1(EPOLL_CLOEXEC));
    for (Client& client : clients) {
        epoll_event interest{.events = EPOLLIN, .data = {.ptr = &client}};
        ::epoll_ctl(poller.get(), EPOLL_CTL_ADD, client.fd(), &interest);
        client.send(sent++);
    }
    std::array<epoll_event, 64> ready{};
    for (std::size_t busy = clients.size(); busy > 0;) {
        const int count = ::epoll_wait(poller.get(), ready.data(), ready.size(), patienceSeconds * 1000);
        if (count == 0 || (count < 0 && errno != EINTR)) {
            throw refused("replies have stopped coming");
        }
        const bool more = Clock::now() < end;
        for (int index = 0; index < count; ++index) {
            Client& client = *static_cast<Client*>(ready.at(index).data.ptr);
            if (!client.receive()) {
                continue;
            }
            if (more) {
                client.send(sent++);
            } else {
                ::epoll_ctl(poller.get(), EPOLL_CTL_DEL, client.fd(), nullptr);
                --busy;
            }
        }
    }
}

} // namespace

Way Way::fromEnvironment() {
    const std::string proxy = environmentValue("HTTPS_PROXY");
    if (!proxy.starts_with("http://127.0.0.1:")) {
        throw badInput("HTTPS_PROXY does not name a proxy on 127.0.0.1",
                       "Run `nodgate-bench` with no `load`.");
    }
    return {Url::parse(proxy).endpoint.port, readFile(environmentValue("SSL_CERT_FILE"), 16 << 20)};
}

std::string targetOf(std::int64_t number) {
    return "/items/" + std::to_string(number);
}

std::string bodyFor(std::string_view target) {
    std::string body(target);
    body.resize(256, '.');
    return body;
}

Tally generate(const Load& load, const Way& way) {
    tls::Connector connector(way.caPem);
    std::vector<Client> clients;
    clients.reserve(load.connections);
    for (int index = 0; index < load.connections; ++index) {
        clients.emplace_back(load, way, connector);
    }
    std::int64_t sent = 0;
    drive(clients, Clock::now(), sent); // Has the proxy open its upstream connections.
    const std::int64_t warmUp = sent;
    const auto start = Clock::now();
    drive(clients, start + std::chrono::seconds(load.seconds), sent);
    const std::chrono::duration<double> elapsed = Clock::now() - start;
    return {sent, static_cast<double>(sent - warmUp) / elapsed.count()};
}

} // namespace nodgate::bench
