#pragma once

#include "app/api/exchange.h"

#include <atomic>

namespace nodgate::api {

/// Takes connections, each on a thread of its own, and lets through only the user's requests.
class Server {
public:
    Server(Site site, Fd listener);

    /// Returns when the other end of `socket` has closed.
    void serveUntilClosed(int socket);

private:
    void accept();
    void serve(localserver::Wire& wire);
    bool serveRequest(localserver::Wire& wire, std::optional<pid_t>& caller);
    void requireLocal(const http::Head& head) const;

    Site m_site;
    Fd m_listener;
    std::atomic<int> m_connections = 0;
};

} // namespace nodgate::api
