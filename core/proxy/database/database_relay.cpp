#include "core/proxy/database/database_relay.h"

namespace nodgate::proxy {
namespace {

/// Of the server's messages that the gate reads; longer errors pass unread.
constexpr std::size_t longestRead = 64 << 10;

} // namespace

DatabaseRelay::DatabaseRelay(Services& services, std::shared_ptr<Stream> client,
                             std::optional<Endpoint> tunnel, Sender sender)
    : Relay(services, std::move(client)), m_tunnel(std::move(tunnel)), m_sender(std::move(sender)),
      m_reservation(services) {
    m_client->setDeadline(services.limits.greetingTime);
}

void DatabaseRelay::advance() {
    if (m_phase == Phase::Greeting) {
        greet();
    }
    const bool clientEnded = m_client->end() != Stream::End::NotYet || m_client->lost();
    if (m_phase != Phase::Open) {
        if (clientEnded && !m_cancelling) {
            finish();
        }
        return;
    }
    const bool serverDone = pumpServer();
    if (m_cancelling) {
        if (serverDone || m_client->expired()) {
            finish();
        }
        return;
    }
    // No client waits for an answer with its own side closed.
    const bool stalled = !pumpClient();
    if (serverDone || (clientEnded && (stalled || m_upstream.stream->flushed()))) {
        finish();
    }
}

/// False where a message must wait.
bool DatabaseRelay::pumpClient() {
    while (!m_hearing && m_statements.ready() && !m_upstream.stream->congested()) {
        if (!readClient()) {
            return true;
        }
        carryOut(m_statements.examine(m_message));
    }
    return false;
}

/// True once m_message is whole.
bool DatabaseRelay::readClient() {
    if (!m_messageSize) {
        const std::string_view header = m_client->input().substr(0, postgres::headerBytes);
        if (header.size() < postgres::headerBytes) {
            return false;
        }
        m_messageSize = postgres::bodySize(header);
        if (const std::size_t limit = m_services.limits.messageBytes; *m_messageSize > limit) {
            throw Failure{413, "limit.message", "a message is past the limit of " + sizeText(limit),
                          "Send it in smaller parts."};
        }
        m_reservation.resize(*m_messageSize);
        m_message = {header.front()};
        m_client->consume(header.size());
    }
    const std::string_view part = m_client->input().substr(0, *m_messageSize - m_message.body.size());
    m_message.body.append(part);
    m_client->consume(part.size());
    if (m_message.body.size() < *m_messageSize) {
        return false;
    }
    spend({.sent = *std::exchange(m_messageSize, std::nullopt)});
    return true;
}

void DatabaseRelay::carryOut(Statements::Step step) {
    using Kind = Statements::Step::Kind;
    Stream& server = *m_upstream.stream;
    if (step.kind == Kind::Pass) {
        server.write(m_statements.pass(m_message));
    } else if (step.kind == Kind::Refuse) {
        m_services.daemon->reject(step.failure, m_subject.url);
        server.write(m_statements.refuse(m_message, step.failure));
    } else if (step.kind != Kind::Drop) {
        const bool goesOn = m_running && (step.sql.text.empty() ||
                                          step.sql.text == std::get<SqlText>(m_running->action).text);
        step.sql.host = m_subject.realHost;
        m_attempt = {std::move(step.sql)};
        policy::Decision decision = m_services.judge.decide(m_attempt);
        const bool answered =
            goesOn && decision.verdict <= m_allowed.verdict && m_allowedIn == m_services.generation;
        if (step.kind == Kind::JudgeAgain && decision.findings.empty() &&
            (decision.verdict == Verdict::Allow || answered)) {
            server.write(m_statements.pass(m_message));
        } else {
            hear(std::move(decision));
        }
    }
}

void DatabaseRelay::hear(policy::Decision decision) {
    m_hearing.emplace(m_services, m_subject, m_attempt, std::move(decision), [this](Ruling ruling) {
        m_hearing.reset();
        try {
            m_upstream.stream->write(ruling.refusal ? m_statements.refuse(m_message, *ruling.refusal)
                                                    : m_statements.pass(m_message));
        } catch (const Failure& failure) {
            finish(failure);
        }
        m_running = ruling.refusal ? std::nullopt : std::optional(m_attempt);
        m_allowed = ruling.refusal ? policy::Decision{Verdict::Allow} : std::move(ruling.decision);
        m_allowedIn = m_services.generation;
        onStreamChange();
    });
}

/// True once the server has ended, and all that it sent has passed.
bool DatabaseRelay::pumpServer() {
    Stream& server = *m_upstream.stream;
    if (m_client->congested()) {
        return false;
    }
    if (!server.input().empty() && !m_cancelling) {
        // Counted before anything is taken, so that a refusal finds the client between two messages.
        spend({.received = server.input().size() - m_counted});
    }
    std::string out;
    std::string_view input = server.input();
    while (m_passing > 0 ? !input.empty() : input.size() >= postgres::headerBytes) {
        if (m_passing > 0) {
            const std::string_view part = input.substr(0, m_passing);
            out.append(part);
            m_passing -= part.size();
            input.remove_prefix(part.size());
            continue;
        }
        const char type = input.front();
        const std::size_t size = postgres::bodySize(input.substr(0, postgres::headerBytes));
        if (!Statements::needsBody(type) || (type == 'E' && size > longestRead)) {
            m_statements.note(type);
            m_passing = postgres::headerBytes + size;
        } else if (size > longestRead) {
            throw postgres::violation("the server's message is too long");
        } else if (input.size() >= postgres::headerBytes + size) {
            out += takeFromServer({type, std::string(input.substr(postgres::headerBytes, size))});
            input.remove_prefix(postgres::headerBytes + size);
        } else {
            break;
        }
    }
    server.consume(server.input().size() - input.size());
    m_counted = input.size();
    m_client->write(out);
    return server.end() != Stream::End::NotYet;
}

std::string DatabaseRelay::takeFromServer(postgres::Message message) {
    if (message.type == 'K' && m_cancelKey.empty()) {
        m_cancelKey = message.body;
        m_services.cancelKeys[m_cancelKey] = m_destination;
    }
    return m_statements.translate(std::move(message));
}

std::optional<Failure> DatabaseRelay::revoked() const {
    if (m_subject.parent == 0) {
        return std::nullopt;
    }
    auto failure = m_services.judge.revoked(m_connection, m_decision);
    return !failure && m_running && m_statements.busy() ? m_services.judge.revoked(*m_running, m_allowed)
                                                        : failure;
}

void DatabaseRelay::takeLeave(const std::optional<Failure>& failure) {
    m_hearing.reset();
    m_dialer.reset();
    m_services.cancelKeys.erase(m_cancelKey);
    if (failure && m_passing == 0) {
        m_client->write(postgres::errorFor(*failure, true));
    }
    if (failure && !m_receipted) {
        m_services.daemon->reject(*failure, m_tunnel ? m_tunnel->toString() : "postgres");
    }
}

} // namespace nodgate::proxy
