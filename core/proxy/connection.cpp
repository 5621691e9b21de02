#include "core/proxy/connection.h"

namespace nodgate::proxy {
namespace {

constexpr char tlsHandshakeRecord = 0x16;
/// How every reply begins.
constexpr std::string_view probe = "H";

} // namespace

Connection::Connection(Services& services, Fd socket, std::function<void(const Connection&)> onClosed)
    : m_services(services), m_onClosed(std::move(onClosed)),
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
    if (m_stream->closed()) {
        m_onClosed(*this);
    }
}

void Connection::read() {
    for (;;) {
        if (m_phase == Phase::OpeningTunnel) {
            enterTunnel();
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
    Action action = m_reader->takeRequest();
    auto& request = std::get<HttpRequest>(action);
    m_decision = policy::decide(m_services.policy, action);
    rpc::Message message = m_services.daemon->describe(request, m_decision);

    const Url& url = request.url;
    m_job = {.destination = {url.secure, url.endpoint, m_decision.route.value_or(url.endpoint),
                             m_decision.privateListed},
             .manner = m_reader->manner()};
    if (m_decision.verdict != Verdict::Deny) {
        m_job.request = rewriteRequest(std::move(request), m_services.secrets);
    }
    m_job.id = m_services.daemon->submit(std::move(message), m_job.request.swapped.names,
                                         [this](const auto& refusal) { onVerdict(refusal); });
    m_phase = Phase::Waiting;
}

void Connection::onVerdict(const std::optional<Failure>& refusal) {
    if (!refusal && m_decision.verdict != Verdict::Deny) {
        m_phase = Phase::Relaying;
        m_exchange = std::make_shared<Exchange>(m_services, *this, std::exchange(m_job, {}));
        m_exchange->start();
        return;
    }
    if (!refusal) {
        m_services.daemon->report(m_job.id, {.error = m_decision.reason, .rule = m_decision.rule});
    }
    Failure failure = refusal.value_or(Failure{403});
    failure.rule = failure.rule.empty() ? m_decision.rule : failure.rule;
    failure.reason = failure.reason.empty() ? m_decision.reason : failure.reason;
    sendReply(replyFor(failure, m_job.manner));
    endReply(m_job.manner.keepAlive ? std::nullopt : std::optional(Stream::Closing::Orderly));
}

/// A client that has gone and one that has only finished writing look alike, until they are sent
/// something: the first answers with a reset. So the reply's first byte goes ahead. An ask is not
/// kept on that evidence, since the client could leave unnoticed while the user decides.
void Connection::watchForHangUp() {
    const bool endIsNews = m_stream->end() != Stream::End::NotYet && !m_probed;
    const bool asking = m_phase == Phase::Waiting && m_decision.verdict == Verdict::Ask;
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
    } else {
        m_services.daemon->cancel(m_job.id);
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
    m_exchange.reset();
    m_job = {};
    m_reader.reset();
    m_stream->close(how);
}

} // namespace nodgate::proxy
