#pragma once

#include "core/base/fd.h"
#include "core/localserver/responder.h"
#include "core/tls/owned.h"

#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace nodgate::localserver {

struct Request {
    std::string method;
    std::string target;
    http::Headers headers;
    std::string body;

    /// The first header of this name, in any letter case; empty where there is none.
    std::string header(std::string_view name) const;
};

/// Runs on its connection's thread, so several may run at once. If it throws, the client gets 500.
using Handler = std::function<void(const Request&, Responder&)>;

struct Options {
    /// Names or addresses to serve TLS for, under a new CA. With none, the server speaks plain HTTP.
    std::vector<std::string> tlsHosts;
    /// Whether requests() keeps what arrives.
    bool record = true;
};

/// A small HTTP/1.1 server on 127.0.0.1, for the demo and for tests. Every member is thread-safe.
class Server {
public:
    static constexpr std::size_t maxBodyBytes = std::size_t{256} << 20;

    explicit Server(Handler handler, const Options& options = {});
    /// Ends every connection and waits for the handlers.
    ~Server();

    std::uint16_t port() const { return m_port; }
    /// The certificate that a client must trust; empty for a plain server.
    const std::string& caPem() const { return m_caPem; }

    /// Every whole request so far. Each is recorded before its handler runs.
    std::vector<Request> requests() const;
    /// How many connections were accepted so far.
    std::size_t connections() const;
    /// Closes the open connections with no warning, as a server's idle timeout does.
    void dropConnections();

private:
    struct Peer {
        std::thread thread;
        int fd = -1; ///< -1 once the thread is done with it.
    };

    void acceptAll();
    void serve(Peer& peer, Fd socket);
    bool serveRequest(Wire& wire);

    Handler m_handler;
    bool m_record;
    Fd m_listener;
    std::uint16_t m_port;
    std::string m_caPem;
    tls::Owned<ssl_ctx_st> m_tlsContext;

    mutable std::mutex m_mutex;
    std::list<Peer> m_peers;
    std::vector<Request> m_requests;
    std::size_t m_connections = 0;
    std::thread m_acceptor;
};

} // namespace nodgate::localserver
