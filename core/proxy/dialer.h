#pragma once

#include "core/http/parser.h"
#include "core/proxy/services.h"

namespace nodgate::proxy {

/// Opens one verified connection. The name is looked up once, and only the addresses that were
/// checked are dialed, so a name that changes its answer gains nothing. An upstream proxy is given
/// the name, and looks it up itself.
class Dialer : public Stream::Observer, public std::enable_shared_from_this<Dialer> {
public:
    /// With a failure, the upstream has no stream, and an address only where one was at fault.
    using OnDone = std::function<void(Upstream, const std::optional<Failure>&)>;

    Dialer(Services& services, Destination destination, OnDone onDone)
        : m_services(services), m_destination(std::move(destination)), m_onDone(std::move(onDone)) {}

    /// Reports later, from the loop, unless the dialer is dropped first.
    void start();

private:
    enum class Step { Connecting, Tunnelling, AskingForTls, Shaking };

    void lookUp(const std::string& host, void (Dialer::*onAnswer)(const Lookups::Answer&));
    void checkAddresses(const Lookups::Answer& answer);
    void dialFirst(const Lookups::Answer& answer);
    const Endpoint& firstHop() const {
        return m_destination.proxy ? *m_destination.proxy : m_destination.dialed;
    }
    /// Fails the dialer where any of the addresses leads to the REST API.
    bool refusesApi(const std::vector<IpAddress>& addresses, std::uint16_t port);
    void dialNext(std::string lastFailure);
    void onStreamChange() override;
    void askForTunnel();
    void readTunnelReply();
    void onReached();
    void readTlsAnswer();
    void shakeHands();
    void succeed();
    void fail(const Failure& failure);

    Services& m_services;
    Destination m_destination;
    OnDone m_onDone;
    std::vector<IpAddress> m_addresses;
    std::size_t m_tried = 0;
    Upstream m_upstream;
    Step m_step = Step::Connecting;
    http::Parser m_tunnelReply{http::Parser::Kind::ResponseWithoutBody};
};

} // namespace nodgate::proxy
