#pragma once

#include "core/hooks/approved_calls.h"
#include "core/proxy/brokerage.h"
#include "core/proxy/commands/clearances.h"
#include "core/proxy/commands/helper_link.h"
#include "core/proxy/daemon_link.h"
#include "core/proxy/entrance.h"
#include "core/proxy/lookups.h"
#include "core/proxy/pool.h"
#include "core/proxy/secrets.h"
#include "core/proxy/subject.h"
#include "core/proxy/tools/post_office.h"
#include "core/tls/connector.h"
#include "core/tls/interceptor.h"

#include <list>

namespace nodgate::proxy {

/// What the connections of one gate share.
struct Services {
    explicit Services(Settings settings);

    /// Takes the policy, the roots and the secrets. Where it throws, nothing has changed.
    void change(const Settings& settings);
    /// Takes the daemon's `secrets` message.
    void changeSecrets(const Json& message);
    /// The value of Proxy-Authorization for an upstream proxy, or nothing.
    std::string proxyAuthorization(const Endpoint& proxy) const;
    tls::Connector& connector() { return connectors.back(); }
    Concealer concealer(std::span<const Finding> findings = {}) const {
        return {masker, judge.known(), findings};
    }
    Destination destination(bool secure, const Endpoint& named, const policy::Decision& decision) const;
    /// Tells the daemon where the MCP server's pins have changed.
    void storePins(const Subject& server);

    Loop loop{1};
    Judge judge;
    Limits limits;
    std::string token;
    Secrets secrets;
    Masker masker = secrets.masker();
    tls::Interceptor interceptor;
    std::string trust;
    std::list<tls::Connector> connectors; ///< Earlier ones stay for the connections that they made.
    std::uint64_t generation = 0;         ///< How often the policy has changed.
    Entrance entrance;
    Lookups lookups;
    std::shared_ptr<Pool> pool = std::make_shared<Pool>(loop);
    std::shared_ptr<DaemonLink> daemon = std::make_shared<DaemonLink>(loop, masker, judge.known());
    std::shared_ptr<HelperLink> helper = std::make_shared<HelperLink>(loop);
    bool watchesStarts = false; ///< The helper holds each program at its start.
    Clearances clearances;
    std::size_t bufferedBytes = 0;
    std::size_t containerCalls = 0; ///< Under way.
    std::int64_t apiPort = 0;
    Json hookFormat;
    std::optional<tracing::Span> trace;
    hooks::ApprovedCalls approvedCalls;
    /// Where each open database connection leads, by the key that cancels its statement.
    std::map<std::string, Destination> cancelKeys;
    Brokerage brokerage;
    PostOffice post{*daemon};
};

/// Bytes that count against Limits::bufferedBytes for as long as this lives.
class Reservation {
public:
    explicit Reservation(Services& services) : m_services(services) {}
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation() { m_services.bufferedBytes -= m_bytes; }

    std::size_t bytes() const { return m_bytes; }
    /// Throws a Failure past the limit.
    void resize(std::size_t bytes);

private:
    Services& m_services;
    std::size_t m_bytes = 0;
};

/// Such as "64 MiB".
std::string sizeText(std::size_t bytes);

} // namespace nodgate::proxy
