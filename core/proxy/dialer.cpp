#include "core/proxy/dialer.h"

namespace nodgate::proxy {
namespace {

/// How long an address may keep the next one waiting.
constexpr std::chrono::milliseconds turnTime = std::chrono::seconds(3);

Failure handshakeFailure(const Endpoint& server, const std::string& cause) {
    return {502, "", "TLS with " + server.toString() + " failed: " + cause,
            "If the server has a private CA, list its certificate under network.trust in the policy."};
}

} // namespace

void Dialer::start() {
    m_services.lookups.find(m_destination.dialed.host,
                            [weak = weak_from_this()](const Lookups::Answer& answer) {
                                if (const auto self = weak.lock()) {
                                    self->onAnswer(answer);
                                }
                            });
}

void Dialer::onAnswer(const Lookups::Answer& answer) {
    const std::string& host = m_destination.dialed.host;
    if (answer.addresses.empty()) {
        fail({502, "", "cannot look up " + host + ": " + answer.failure,
              "Check the name, and this machine's network connection."});
        return;
    }
    const auto inside = std::ranges::find_if(answer.addresses, &IpAddress::isPrivate);
    if (inside != answer.addresses.end() && !m_destination.privateListed) {
        m_upstream.address = Endpoint{inside->toString(), m_destination.dialed.port}.toString();
        fail({403, "network.private",
              host + " has a private address, which is reachable only where the policy lists it, as under "
                     "network.resolve."});
        return;
    }
    m_addresses = answer.addresses;
    dialNext({});
}

void Dialer::dialNext(std::string lastFailure) {
    const auto patience = m_services.limits.greetingTime;
    while (m_tried < m_addresses.size()) {
        const IpAddress& address = m_addresses[m_tried++];
        m_upstream.address = Endpoint{address.toString(), m_destination.dialed.port}.toString();
        try {
            m_upstream.stream = Stream::connect(m_services.loop, address, m_destination.dialed.port);
            m_upstream.stream->watch(weak_from_this());
            m_upstream.stream->setDeadline(m_tried < m_addresses.size() ? std::min(turnTime, patience)
                                                                        : patience);
            return;
        } catch (const std::exception& error) {
            lastFailure = error.what();
        }
    }
    fail({502, "", "cannot connect to " + m_destination.dialed.toString() + ": " + lastFailure,
          "Check that the server is running, and that this machine can reach it."});
}

void Dialer::onStreamChange() {
    Stream& stream = *m_upstream.stream;
    const bool shaking = stream.session() != nullptr;
    if (stream.established() && !stream.lost()) {
        stream.clearDeadline();
        if (m_destination.secure && !shaking) {
            shakeHands();
        } else {
            m_onDone(std::move(m_upstream), std::nullopt);
        }
    } else if (stream.end() != Stream::End::NotYet || stream.expired()) {
        if (shaking) {
            fail(handshakeFailure(m_destination.named, stream.failure()));
        } else {
            dialNext(stream.failure());
        }
    }
}

void Dialer::shakeHands() {
    try {
        m_upstream.stream->setDeadline(m_services.limits.greetingTime);
        m_upstream.stream->startTls(m_services.connector.connect(m_destination.named.host));
    } catch (const Error& error) {
        fail(handshakeFailure(m_destination.named, error.what()));
    }
}

void Dialer::fail(const Failure& failure) {
    m_upstream.stream.reset();
    m_onDone(std::move(m_upstream), failure);
}

} // namespace nodgate::proxy
