#include "core/localserver/server.h"

#include "core/base/error.h"
#include "core/localserver/wire.h"
#include "core/tls/authority.h"

#include <sys/socket.h>

#include <cerrno>

namespace nodgate::localserver {
namespace {

bool readBody(Wire& wire, http::Parser& parser, std::string& body) {
    if (!parser.done() && http::findHeader(parser.head().headers, "Expect") != nullptr) {
        wire.write("HTTP/1.1 100 Continue\r\n\r\n");
    }
    do {
        wire.input().erase(0, parser.feed(wire.input(), body));
        if (body.size() > Server::maxBodyBytes) {
            throw http::Malformed("the body is past the limit of 256 MiB", 413);
        }
    } while (!parser.done() && wire.fill());
    return parser.done();
}

} // namespace

std::string Request::header(std::string_view name) const {
    const std::string* value = http::findHeader(headers, name);
    return value != nullptr ? *value : std::string();
}

Server::Server(Handler handler, const Options& options)
    : m_handler(std::move(handler)), m_record(options.record), m_listener(listenOnLoopback()),
      m_port(portOf(m_listener.get())) {
    if (!options.tlsHosts.empty()) {
        const tls::Authority authority;
        m_caPem = authority.certificatePem();
        m_tlsContext = authority.serverContext(options.tlsHosts);
    }
    m_acceptor = std::thread([this] { acceptAll(); });
}

Server::~Server() {
    ::shutdown(m_listener.get(), SHUT_RDWR);
    m_acceptor.join();
    dropConnections();
    for (Peer& peer : m_peers) {
        peer.thread.join();
    }
}

std::vector<Request> Server::requests() const {
    const std::lock_guard lock(m_mutex);
    return m_requests;
}

std::size_t Server::connections() const {
    const std::lock_guard lock(m_mutex);
    return m_connections;
}

void Server::dropConnections() {
    const std::lock_guard lock(m_mutex);
    for (const Peer& peer : m_peers) {
        if (peer.fd >= 0) {
            ::shutdown(peer.fd, SHUT_RDWR);
        }
    }
}

void Server::acceptAll() {
    for (;;) {
        Fd socket(::accept4(m_listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
        if (!socket) {
            if (errno == EINVAL) {
                return; // The destructor has shut the listener down.
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
            continue;
        }
        const std::lock_guard lock(m_mutex);
        m_peers.remove_if([](Peer& peer) {
            if (peer.fd < 0) {
                peer.thread.join();
            }
            return peer.fd < 0;
        });
        ++m_connections;
        Peer& peer = m_peers.emplace_back();
        peer.fd = socket.get();
        peer.thread = std::thread(&Server::serve, this, std::ref(peer), std::move(socket));
    }
}

void Server::serve(Peer& peer, Fd socket) {
    Wire wire(std::move(socket));
    try {
        if (!m_tlsContext || wire.startTls(tls::Session::accept(m_tlsContext.get()))) {
            while (serveRequest(wire)) {
            }
        }
    } catch (const http::Malformed& error) {
        Responder(wire, false).reply(error.status(), error.what(), {{"Connection", "close"}});
    }
    const std::lock_guard lock(m_mutex);
    peer.fd = -1;
}

bool Server::serveRequest(Wire& wire) {
    http::Parser parser(http::Parser::Kind::Request);
    Request request;
    if (!wire.readHead(parser) || !readBody(wire, parser, request.body)) {
        return false;
    }
    http::Head& head = parser.head();
    request.method = std::move(head.method);
    request.target = std::move(head.target);
    request.headers = std::move(head.headers);
    if (m_record) {
        const std::lock_guard lock(m_mutex);
        m_requests.push_back(request);
    }

    Responder responder(wire, request.method == "HEAD");
    try {
        m_handler(request, responder);
    } catch (const std::exception& error) {
        if (responder.m_answered) {
            responder.cut();
        } else {
            responder.reply(500, describe(error));
        }
    }
    if (responder.finish() && !head.keepAlive) {
        responder.close();
    }
    return responder.m_open;
}

} // namespace nodgate::localserver
