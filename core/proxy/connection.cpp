#include "core/proxy/connection.h"

#include "core/proxy/commands/hook_relay.h"
#include "core/proxy/database/database_relay.h"
#include "core/proxy/socket_relay.h"
#include "core/proxy/tools/tool_relay.h"
#include "core/proxy/trace_header.h"

namespace nodgate::proxy {
namespace {

constexpr char tlsHandshakeRecord = 0x16;
/// How every reply begins.
constexpr std::string_view probe = "H";

} // namespace

Connection::Connection(Services& services, Fd socket, std::function<void(const Connection&)> onClosed)
    : m_services(services), m_onClosed(std::move(onClosed)), m_lookup(socket.get()),
      m_stream(Stream::adopt(services.loop, std::move(socket))) {
    m_reader.emplace(m_services, m_tunnel);
}

void Connection::start() {
    m_stream->watch(weak_from_this());
    m_stream->setDeadline(m_services.limits.greetingTime);
}

void Connection::onStreamChange() {
    if (m_phase == Phase::Reading || m_phase == Phase::OpeningTunnel) {
        try {
            read();
        } catch (const Failure& failure) {
            reject(failure);
        } catch (const std::exception& error) {
            reject({500, "gate.error", error.what(), "Send the request again."});
        }
    }
    if (m_phase == Phase::Waiting || m_phase == Phase::Relaying) {
        watchForHangUp();
    }
    if (const auto exchange = m_exchange) {
        exchange->onStreamChange();
    }
    if (m_relay) {
        m_relay->onStreamChange();
    }
    if (m_stream->closed()) {
        m_onClosed(*this);
    }
}

void Connection::read() {
    for (;;) {
        if (m_phase == Phase::OpeningTunnel) {
            enterTunnel();
        }
        if (!m_stream->input().empty() && !m_reader->started() &&
            m_lookup.pending(m_services, [this] { shared_from_this()->onStreamChange(); })) {
            return;
        }
        if (speaksPostgres()) {
            m_phase = Phase::HandedOver;
            m_relay = std::make_shared<DatabaseRelay>(
                m_services, m_stream, m_tunnel ? std::optional(m_tunnel->endpoint) : std::nullopt,
                m_lookup.sender());
            return;
        }
        if (!m_used && !m_tunnel && !m_reader->started() && HookRelay::recognises(m_stream->input())) {
            m_phase = Phase::HandedOver;
            m_relay = std::make_shared<HookRelay>(m_services, m_stream);
            return;
        }
        if (!m_used && !m_tunnel && !m_reader->started() && ToolRelay::recognises(m_stream->input())) {
            m_phase = Phase::HandedOver;
            m_relay = std::make_shared<ToolRelay>(m_services, m_stream);
            return;
        }
        if (m_phase == Phase::OpeningTunnel || m_stream->lost()) {
            awaitInput();
            return;
        }
        // A client that sends requests and reads no replies must not pile them up here.
        if (congested()) {
            return;
        }
        switch (m_reader->read(*m_stream)) {
        case RequestReader::Progress::More:
            awaitInput();
            return;
        case RequestReader::Progress::Request:
            submit();
            return;
        case RequestReader::Progress::Connect:
            openTunnel();
        }
    }
}

bool Connection::speaksPostgres() const {
    return !m_used && !m_reader->started() && DatabaseRelay::recognises(m_stream->input()) &&
           (!m_tunnel || policy::isDatabase(m_services.judge.policy().network, m_tunnel->endpoint));
}

/// Nothing is looked up or dialed here: the policy decides about requests, not tunnels.
void Connection::openTunnel() {
    m_tunnel = Tunnel{tunnelTarget(m_reader->head())};
    m_reader.emplace(m_services, m_tunnel);
    m_phase = Phase::OpeningTunnel;
    m_stream->write("HTTP/1.1 200 Connection established\r\n\r\n");
    m_stream->setDeadline(m_services.limits.greetingTime);
}

/// Whatever is not TLS is read as HTTP, and refused where it is not that either.
void Connection::enterTunnel() {
    if (!m_tunnel->secure && m_stream->input().starts_with(tlsHandshakeRecord)) {
        m_tunnel->secure = true;
        m_stream->startTls(m_services.interceptor.accept(m_tunnel->endpoint.host));
    }
    if (m_tunnel->secure && !m_stream->session()->failure().empty()) {
        throw Failure{400, "tls.handshake", "the agent's TLS handshake failed: " + m_stream->failure()};
    }
    if (m_tunnel->secure ? m_stream->established() : !m_stream->input().empty()) {
        m_phase = Phase::Reading;
        m_stream->clearDeadline();
    }
}

void Connection::awaitInput() {
    if (m_stream->lost() || (m_stream->end() != Stream::End::NotYet && !m_reader->started())) {
        close(Stream::Closing::Orderly);
    } else if (m_stream->end() != Stream::End::NotYet) {
        throw Failure{400, "http.malformed", "the request ended before it was complete", "Send all of it."};
    } else if (m_stream->expired()) {
        if (m_tunnel || m_reader->started()) {
            throw Failure{408, "limit.time", "the TLS handshake or the request's head took too long",
                          "Only HTTP and HTTPS pass the gate. Send each request's head at once."};
        }
        close(Stream::Closing::Orderly);
    } else if (m_reader->inHead()) {
        m_stream->setDeadline(m_services.limits.greetingTime);
    }
}

void Connection::submit() {
    m_job = std::make_shared<Job>(Job{.attempt = {m_reader->takeRequest()}, .manner = m_reader->manner()});
    if (const auto answer = m_services.brokerage.answer(m_job->request())) {
        sendReply(jsonReply(200, *answer, {.headOnly = m_job->manner.headOnly}));
        close(Stream::Closing::Orderly);
        return;
    }
    judge();
}

void Connection::judge() {
    std::get<HttpRequest>(m_job->attempt.action).program = m_lookup.sender().names();
    policy::Decision decision = m_services.judge.decide(m_job->attempt);
    applyHookApproval(m_services, m_job->request(), decision);
    if (decision.verdict != Verdict::Ask || m_lookup.answered()) {
        hear(std::move(decision));
        return;
    }
    // A card names the program. Beside a person's answer, the lookup costs nothing.
    m_phase = Phase::NamingSender;
    m_lookup.start(m_services, [this, decision, generation = m_services.generation] {
        const auto self = shared_from_this();
        generation == m_services.generation ? hear(decision) : judge();
        onStreamChange();
    });
}

void Connection::hear(policy::Decision decision) {
    const bool cleared = isPlainlyAllowed(decision) && m_services.judge.reportsEverySecret();
    m_job->subject = subjectOf(m_job->request(), m_services.concealer(decision.findings), cleared);
    m_job->subject.secrets = m_services.secrets.namesFor(m_job->request());
    m_job->subject.sender = m_lookup.sender();
    if (const auto& run = m_services.trace) {
        // Nothing of a request with findings may reach a receipt, so neither may its own span's id.
        m_job->subject.span =
            decision.findings.empty() ? requestSpan(m_job->request().headers, *run) : run->child();
    }
    m_used = true;
    m_spent = false;
    m_overBudget = decision.verdict == Verdict::Allow ? spend() : std::nullopt;
    if (m_overBudget) {
        decision.verdict = Verdict::Deny;
        decision.rule = m_overBudget->rule;
        decision.reason = m_overBudget->reason;
    }
    m_hearing.emplace(m_services, m_job->subject, m_job->attempt, std::move(decision),
                      [this](Ruling ruling) { onRuling(std::move(ruling)); });
    m_phase = Phase::Waiting;
}

std::optional<Failure> Connection::spend() {
    const HttpRequest& request = m_job->request();
    std::size_t bytes = request.url.target.size() + request.body.size();
    for (const Header& header : request.headers) {
        bytes += header.name.size() + header.value.size();
    }
    auto refusal = m_services.judge.spend(request.url.endpoint.host, {.request = true, .sent = bytes});
    m_spent = !refusal;
    return refusal;
}

void Connection::onRuling(Ruling ruling) {
    const auto self = shared_from_this();
    m_hearing.reset();
    m_job->decision = std::move(ruling.decision);
    if (ruling.refusal) {
        const bool limited = m_overBudget && m_overBudget->rule == ruling.refusal->rule;
        sendReply(refusalOf(m_job->request(), limited ? *m_overBudget : *ruling.refusal, m_job->manner));
        endReply(m_job->manner.keepAlive ? std::nullopt : std::optional(Stream::Closing::Orderly));
        return;
    }
    m_phase = Phase::Relaying;
    m_job->subject.parent = ruling.id;
    const auto exchange = m_exchange = std::make_shared<Exchange>(m_services, *this, m_job);
    // A request that was asked about costs nothing until it is allowed.
    const auto refusal = m_spent ? std::nullopt : spend();
    if (refusal && !ruling.audited) {
        exchange->fail(*refusal);
    } else {
        exchange->start();
    }
}

/// A client that has gone and one that has only finished writing look alike, until they are sent
/// something: the first answers with a reset. So the reply's first byte goes ahead. An ask is not
/// kept on that evidence, since the client could leave unnoticed while the user decides.
void Connection::watchForHangUp() {
    const bool endIsNews = m_stream->end() != Stream::End::NotYet && !m_probed;
    const bool asking = m_hearing && m_hearing->asks();
    if (m_stream->lost() || (endIsNews && (asking || m_replyBegun))) {
        hangUp();
    } else if (endIsNews) {
        m_probed = true;
        m_stream->write(probe);
        m_stream->watchForLoss();
    }
}

void Connection::hangUp() {
    if (m_exchange) {
        m_exchange->abandon();
    }
    close(Stream::Closing::Reset);
}

void Connection::sendReply(std::string_view bytes) {
    if (!bytes.empty()) {
        const bool first = !std::exchange(m_replyBegun, true);
        m_stream->write(bytes.substr(first && m_probed ? probe.size() : 0));
    }
}

void Connection::endReply(std::optional<Stream::Closing> closing) {
    if (closing) {
        close(*closing);
        return;
    }
    m_exchange.reset();
    m_job = {};
    m_reader.emplace(m_services, m_tunnel);
    m_replyBegun = false;
    m_probed = false;
    m_phase = Phase::Reading;
    onStreamChange();
}

void Connection::upgrade(Upstream upstream, const Swapped& swapped) {
    const auto relay = std::make_shared<SocketRelay>(m_services, m_stream, m_job, swapped);
    m_phase = Phase::HandedOver;
    m_exchange.reset();
    m_relay = relay;
    relay->start(std::move(upstream));
}

void Connection::onPolicy() {
    if (m_relay) {
        m_relay->onPolicy();
    } else if (const auto exchange = m_exchange) {
        if (const auto failure = m_services.judge.revoked(m_job->attempt, m_job->decision)) {
            exchange->fail(*failure);
        }
    }
}

void Connection::reject(const Failure& failure) {
    // Many clients offer their password only once they are challenged.
    const bool challenge =
        failure.status == 407 && http::findHeader(m_reader->head().headers, "Proxy-Authorization") == nullptr;
    if (!challenge) {
        m_services.daemon->reject(failure, target());
    }
    if (m_stream->established()) {
        m_stream->write(replyFor(failure, {.headOnly = m_reader->manner().headOnly}));
    }
    close(Stream::Closing::Orderly);
}

std::string Connection::target() {
    const std::string& sent = m_reader->head().target;
    const bool relative = m_tunnel && (sent.empty() || sent.starts_with('/'));
    return relative ? m_tunnel->endpoint.toString() + sent : sent;
}

void Connection::close(Stream::Closing how) {
    m_phase = Phase::Closing;
    m_hearing.reset();
    m_exchange.reset();
    m_job = {};
    m_reader.reset();
    m_stream->close(how);
}

} // namespace nodgate::proxy
