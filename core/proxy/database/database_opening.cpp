#include "core/proxy/admission.h"
#include "core/proxy/database/database_relay.h"

#include <algorithm>

namespace nodgate::proxy {
namespace {

/// The server's own limit.
constexpr std::size_t longestStartup = 10'000;
constexpr std::uint16_t postgresPort = 5432;

} // namespace

void DatabaseRelay::greet() {
    while (m_phase == Phase::Greeting && m_client->input().size() >= 4 && !m_client->congested()) {
        const std::size_t size = postgres::bodySize(m_client->input().substr(0, 4));
        if (size > longestStartup) {
            throw postgres::violation("the first packet is too long");
        }
        if (m_client->input().size() < 4 + size) {
            break;
        }
        const std::string packet(m_client->input().substr(4, size));
        m_client->consume(4 + size);
        const std::uint32_t code = postgres::Fields(packet).number(4);
        if (code == postgres::tlsCode || code == postgres::gssCode) {
            m_client->write("N");
        } else if (code == postgres::cancelCode) {
            cancel(packet);
        } else {
            open(packet);
        }
    }
    if (m_phase == Phase::Greeting && m_client->expired()) {
        throw Failure{408, "limit.time", "the startup packet took too long", "Send it at once."};
    }
}

/// The key is known only to the client whose statement it stops.
void DatabaseRelay::cancel(std::string_view packet) {
    const auto found = m_services.cancelKeys.find(std::string(packet.substr(4)));
    if (found == m_services.cancelKeys.end()) {
        throw postgres::violation("it cancels a statement of no open connection");
    }
    m_phase = Phase::Opening;
    m_cancelling = true;
    dial(found->second, postgres::Message{0, std::string(packet)}.encoded());
}

Endpoint DatabaseRelay::chooseTarget() const {
    if (m_tunnel) {
        return *m_tunnel;
    }
    if (!m_services.token.empty() && !isPassword(m_startup.token, m_services.token)) {
        throw Failure{407, "proxy.password", "the gate's password is missing or wrong",
                      "Keep what $PGOPTIONS holds, and add your own options after it."};
    }
    try {
        if (!m_startup.target.empty()) {
            return Endpoint::parse(m_startup.target, postgresPort);
        }
    } catch (const Error& error) {
        throw Failure{400, "sql.protocol", error.what(), "Write -c nodgate.target=HOST:PORT."};
    }
    for (const policy::NetworkRule& rule : m_services.judge.policy().network.rules) {
        if (rule.protocol == policy::Protocol::Postgres &&
            rule.host.find_first_of("*?") == std::string::npos) {
            return {rule.host, rule.ports.empty() ? postgresPort : rule.ports.front()};
        }
    }
    throw Failure{
        403, "network.protocol", "No rule with `protocol: postgres` names a host.",
        "Ask the user to add one, or name the host with -c nodgate.target=HOST:PORT in $PGOPTIONS."};
}

void DatabaseRelay::open(std::string_view packet) {
    m_startup = postgres::Startup::parse(packet);
    const Endpoint target = chooseTarget();
    m_phase = Phase::Opening;
    m_client->clearDeadline();
    m_connection = {DatabaseConnection{target, m_sender.names()}};
    policy::Decision decision = m_services.judge.decide(m_connection);

    const Url shown =
        m_services.concealer(decision.findings).url({false, target, "/" + m_startup.database()});
    m_subject = {.method = "CONNECT",
                 .url = "postgres://" + shown.endpoint.toString() + shown.target,
                 .endpoint = shown.endpoint,
                 .realHost = target.host,
                 .sender = m_sender};
    m_receipted = true;
    m_hearing.emplace(m_services, m_subject, m_connection, std::move(decision), [this](Ruling ruling) {
        m_hearing.reset();
        m_decision = std::move(ruling.decision);
        m_subject.parent = ruling.refusal ? 0 : ruling.id;
        const auto refusal = ruling.refusal
                                 ? ruling.refusal
                                 : m_services.judge.spendMidway(m_subject.realHost, {.request = true});
        refusal ? finish(refusal) : hearSettings();
    });
}

/// A startup packet can set what SET can, and carries the agent's text as well.
void DatabaseRelay::hearSettings() {
    SqlText settings{.text = m_startup.settingsAsSql(), .host = m_subject.realHost};
    for (const auto& [name, value] : m_startup.parameters) {
        settings.parameters.push_back(value);
    }
    const bool none = settings.text.empty();
    m_attempt = {std::move(settings)};
    const auto proceed = [this] {
        const Endpoint& target = std::get<DatabaseConnection>(m_connection.action).endpoint;
        m_destination = m_services.destination(true, target, m_decision);
        m_destination.database = true;
        dial(m_destination, m_startup.encoded());
    };
    policy::Decision decision = m_services.judge.decide(m_attempt);
    if (none && decision.findings.empty()) {
        proceed();
        return;
    }
    m_hearing.emplace(m_services, m_subject, m_attempt, std::move(decision),
                      [this, proceed](const Ruling& ruling) {
                          m_hearing.reset();
                          ruling.refusal ? finish(ruling.refusal) : proceed();
                      });
}

void DatabaseRelay::dial(const Destination& destination, std::string packet) {
    const auto onDone = [this, packet = std::move(packet)](Upstream upstream,
                                                           const std::optional<Failure>& failure) {
        m_upstream = std::move(upstream);
        if (failure) {
            finish(failure);
            return;
        }
        m_upstream.stream->watch(weak_from_this());
        m_upstream.stream->write(packet);
        m_phase = Phase::Open;
        onStreamChange();
    };
    m_dialer = std::make_shared<Dialer>(m_services, destination, onDone);
    m_dialer->start();
}

} // namespace nodgate::proxy
