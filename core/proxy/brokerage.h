#pragma once

#include "core/proxies/proxies.h"
#include "core/proxy/secrets.h"

#include <set>

namespace nodgate::proxy {

class DaemonLink;

/// The gate's part in logins: it keeps the agent from token endpoints, and has the daemon renew a token
/// that a server has refused.
class Brokerage {
public:
    /// Reads `broker` of the daemon's `configure` message.
    Brokerage(const Json& settings, DaemonLink& daemon);

    /// The JSON that the gate answers this request with, if any. Throws a Failure for any other request
    /// to a URL that hands out credentials.
    std::optional<std::string> answer(const HttpRequest& request);
    /// Has a receipt say why a placeholder was left as it was.
    void noteMisplaced(const Swapped& swapped);

    /// Calls back when the daemon has renewed the login, or has given up.
    void renew(const Swapped& swapped, std::function<void()> done);
    /// For the daemon's `secrets` message, once its values are in force.
    void renewed(const Json& message);

    const proxies::Proxies& proxies() const { return m_proxies; }

private:
    struct KeptUrl {
        Url url;
        std::string when; ///< What the request's body must hold to get the answer.
        std::string answer;
    };

    void noteOnce(const std::string& summary);

    DaemonLink& m_daemon;
    proxies::Proxies m_proxies;
    std::vector<KeptUrl> m_kept;
    std::set<std::string> m_noted;
    std::map<std::int64_t, std::function<void()>> m_waiting;
    std::int64_t m_lastId = 0;
};

} // namespace nodgate::proxy
