#include "core/proxy/dialer.h"

#include "core/proxy/database/postgres_wire.h"

namespace nodgate::proxy {
namespace {

/// How long an address may keep the next one waiting.
constexpr std::chrono::milliseconds turnTime = std::chrono::seconds(3);

Failure handshakeFailure(const Endpoint& server, const std::string& cause) {
    return {502, "", "TLS with " + server.toString() + " failed: " + cause,
            "If the server has a private CA, list its certificate under network.trust in the policy, or "
            "start the run with NODE_EXTRA_CA_CERTS naming it."};
}

Failure proxyFailure(const Endpoint& proxy, const std::string& what) {
    return {502, "", "the upstream proxy " + proxy.toString() + " " + what,
            "Check HTTPS_PROXY and NO_PROXY where the run was started, or network.upstream_proxy and "
            "network.no_proxy. A login goes into the variable's URL, or into a secret PROXY_LOGIN for the "
            "proxy's host, with the value user:password."};
}

bool isThisMachine(const std::string& host) {
    return host == "localhost" || host == "127.0.0.1" || host == "::1";
}

/// Linux takes the unspecified address for this machine.
bool isLoopback(const IpAddress& address) {
    const std::string text = address.toString();
    return text.starts_with("127.") || text == "0.0.0.0" || text == "::" || text == "::1";
}

} // namespace

void Dialer::start() {
    lookUp(m_destination.dialed.host, &Dialer::checkAddresses);
}

void Dialer::lookUp(const std::string& host, void (Dialer::*onAnswer)(const Lookups::Answer&)) {
    m_services.lookups.find(host, [weak = weak_from_this(), onAnswer](const Lookups::Answer& answer) {
        if (const auto self = weak.lock()) {
            (*self.*onAnswer)(answer);
        }
    });
}

bool Dialer::refusesApi(const std::vector<IpAddress>& addresses, std::uint16_t port) {
    if (port != m_services.apiPort || std::ranges::none_of(addresses, isLoopback)) {
        return false;
    }
    fail({403, "network.private", "This leads to nodgate's own API, which no policy opens to a run."});
    return true;
}

void Dialer::checkAddresses(const Lookups::Answer& answer) {
    if (refusesApi(answer.addresses, m_destination.dialed.port)) {
        return;
    }
    const auto inside = std::ranges::find_if(answer.addresses, &IpAddress::isPrivate);
    if (inside != answer.addresses.end() && !m_destination.privateListed) {
        m_upstream.address = Endpoint{inside->toString(), m_destination.dialed.port}.toString();
        fail({403, "network.private",
              m_destination.dialed.host +
                  " has a private address, which is reachable only where the policy lists it, as under "
                  "network.resolve."});
    } else if (m_destination.proxy) {
        // Behind a company's proxy, outside names often have no address here.
        lookUp(m_destination.proxy->host, &Dialer::dialFirst);
    } else {
        dialFirst(answer);
    }
}

void Dialer::dialFirst(const Lookups::Answer& answer) {
    if (answer.addresses.empty()) {
        fail({502, "", "cannot look up " + firstHop().host + ": " + answer.failure,
              "Check the name, and this machine's network connection."});
        return;
    }
    m_addresses = answer.addresses;
    dialNext({});
}

void Dialer::dialNext(std::string lastFailure) {
    const auto patience = m_services.limits.greetingTime;
    while (m_tried < m_addresses.size()) {
        const IpAddress& address = m_addresses[m_tried++];
        // This may be an upstream proxy's address, or the API may have started since the lookup.
        if (refusesApi({address}, firstHop().port)) {
            return;
        }
        m_upstream.address = Endpoint{address.toString(), firstHop().port}.toString();
        try {
            m_upstream.stream = Stream::connect(m_services.loop, address, firstHop().port);
            m_upstream.stream->watch(weak_from_this());
            m_upstream.stream->setDeadline(m_tried < m_addresses.size() ? std::min(turnTime, patience)
                                                                        : patience);
            return;
        } catch (const std::exception& error) {
            lastFailure = error.what();
        }
    }
    fail({502, "", "cannot connect to " + firstHop().toString() + ": " + lastFailure,
          "Check that the server is running, and that this machine can reach it."});
}

void Dialer::onStreamChange() {
    Stream& stream = *m_upstream.stream;
    const bool open = stream.established() && !stream.lost();
    const bool ended = stream.end() != Stream::End::NotYet || stream.expired();
    if (m_step == Step::Tunnelling) {
        readTunnelReply();
    } else if (m_step == Step::AskingForTls) {
        readTlsAnswer();
    } else if (open && m_step == Step::Shaking) {
        succeed();
    } else if (open) {
        stream.clearDeadline();
        stream.setDeadline(m_services.limits.greetingTime);
        m_destination.proxy && !m_destination.forwarded ? askForTunnel() : onReached();
    } else if (ended && m_step == Step::Shaking) {
        fail(handshakeFailure(m_destination.named, stream.failure()));
    } else if (ended) {
        dialNext(stream.failure());
    }
}

void Dialer::askForTunnel() {
    const std::string target = m_destination.dialed.toString();
    std::string head = "CONNECT " + target + " HTTP/1.1\r\n";
    http::appendHeader(head, "Host", target);
    if (const std::string login = m_services.proxyAuthorization(*m_destination.proxy); !login.empty()) {
        http::appendHeader(head, "Proxy-Authorization", login);
    }
    m_step = Step::Tunnelling;
    m_upstream.stream->write(head + "\r\n");
}

void Dialer::readTunnelReply() {
    Stream& stream = *m_upstream.stream;
    const Endpoint& proxy = *m_destination.proxy;
    try {
        std::string none;
        stream.consume(m_tunnelReply.feed(stream.input(), none));
    } catch (const http::Malformed& error) {
        fail(proxyFailure(proxy, std::string("sent a malformed reply: ") + error.what()));
        return;
    }
    const int status = m_tunnelReply.head().status;
    if (m_tunnelReply.headDone() && status / 100 == 2) {
        onReached();
    } else if (m_tunnelReply.headDone()) {
        fail(proxyFailure(proxy,
                          "answered " + std::to_string(status) + " for " + m_destination.dialed.toString()));
    } else if (stream.end() != Stream::End::NotYet || stream.expired()) {
        fail(proxyFailure(proxy, "gave no reply: " + stream.failure()));
    }
}

void Dialer::onReached() {
    // A local database has a certificate that nobody trusts, and nobody is in between.
    if (!m_destination.secure || (m_destination.database && isThisMachine(m_destination.named.host))) {
        succeed();
    } else if (m_destination.database) {
        m_step = Step::AskingForTls;
        m_upstream.stream->write(postgres::Message{0, postgres::int32(postgres::tlsCode)}.encoded());
    } else {
        shakeHands();
    }
}

void Dialer::readTlsAnswer() {
    Stream& stream = *m_upstream.stream;
    const std::string_view answer = stream.input();
    if (answer == "S" || answer == "N") {
        const bool hasTls = answer == "S";
        stream.consume(1);
        hasTls ? shakeHands() : succeed();
    } else if (!answer.empty() || stream.end() != Stream::End::NotYet || stream.expired()) {
        fail({502, "", m_destination.named.toString() + " does not answer as a PostgreSQL server",
              "Check the rule's host and port."});
    }
}

void Dialer::shakeHands() {
    try {
        m_step = Step::Shaking;
        m_upstream.stream->startTls(m_services.connector().connect(m_destination.named.host));
    } catch (const Error& error) {
        fail(handshakeFailure(m_destination.named, error.what()));
    }
}

void Dialer::succeed() {
    m_upstream.stream->clearDeadline();
    m_onDone(std::move(m_upstream), std::nullopt);
}

void Dialer::fail(const Failure& failure) {
    m_upstream.stream.reset();
    m_onDone(std::move(m_upstream), failure);
}

} // namespace nodgate::proxy
