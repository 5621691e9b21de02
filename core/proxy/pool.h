#pragma once

#include "core/proxy/stream.h"

#include <deque>

namespace nodgate::proxy {

/// Where a request goes, and on what terms. A connection serves only requests for which all of this
/// is equal, so one that a rule opened to a private address is never lent to a request with no such rule.
struct Destination {
    bool secure = false;
    Endpoint named;  ///< The URL's, which the certificate must match.
    Endpoint dialed; ///< The same, unless the policy routes it.
    bool privateListed = false;
    std::optional<Endpoint> proxy; ///< The upstream proxy that leads there.
    std::uint64_t generation = 0;  ///< Of the policy, whose roots may have changed since.
    bool database = false;         ///< A PostgreSQL server, which is asked whether it has TLS.
    bool forwarded = false;        ///< The proxy takes the request itself, with no tunnel.

    bool operator==(const Destination&) const = default;
};

struct Upstream {
    std::shared_ptr<Stream> stream;
    std::string address; ///< With the port.
};

/// Idle connections to upstream servers.
class Pool : public Stream::Observer, public std::enable_shared_from_this<Pool> {
public:
    explicit Pool(Loop& loop) : m_timer(loop.get_executor()) {}

    /// A request that must not be sent twice gets only a connection that was in use moments ago.
    std::optional<Upstream> take(const Destination& destination, bool idempotent);
    void keep(Destination destination, Upstream upstream);

private:
    struct Idle {
        Destination destination;
        Upstream upstream;
        Clock::time_point since;
    };

    void onStreamChange() override;
    void sweepLater();

    std::deque<Idle> m_idle; ///< Oldest first.
    Timer m_timer;
    bool m_sweepDue = false;
};

} // namespace nodgate::proxy
