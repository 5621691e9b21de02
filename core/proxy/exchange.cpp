#include "core/proxy/exchange.h"

namespace nodgate::proxy {
namespace {

constexpr std::size_t sliceBytes = 128 << 10;

std::optional<Stream::Closing> closingUnless(bool keepAlive) {
    return keepAlive ? std::nullopt : std::optional(Stream::Closing::Orderly);
}

} // namespace

Exchange::Exchange(Services& services, Client& client, std::shared_ptr<const Job> job)
    : m_services(services), m_client(client), m_job(std::move(job)),
      m_destination(
          services.destination(m_job->request().url.secure, m_job->request().url.endpoint, m_job->decision)),
      m_request(prepare()), m_writer(m_job->manner, m_request.swapped), m_parser(newParser()) {}

Outgoing Exchange::prepare() {
    const HttpRequest& request = m_job->sent();
    Outgoing outgoing = rewriteRequest(request, m_services.secrets, m_job->subject.span);
    m_services.brokerage.noteMisplaced(outgoing.swapped);
    m_destination.forwarded = m_destination.forwarded && !outgoing.webSocket;
    if (m_destination.forwarded) {
        // Most proxies open no tunnel to port 80.
        std::string line = request.method + " " + request.url.toString() + " HTTP/1.1\r\n";
        if (const std::string login = m_services.proxyAuthorization(*m_destination.proxy); !login.empty()) {
            http::appendHeader(line, "Proxy-Authorization", login);
            outgoing.swapped.forms.push_back(login.substr(login.find(' ') + 1));
        }
        outgoing.head.replace(0, outgoing.head.find('\n') + 1, line);
    }
    return outgoing;
}

http::Parser Exchange::newParser() const {
    using Kind = http::Parser::Kind;
    return http::Parser(m_job->manner.headOnly ? Kind::ResponseWithoutBody : Kind::Response);
}

void Exchange::start() {
    if (auto upstream = m_services.pool->take(m_destination, m_request.idempotent)) {
        m_pooled = true;
        send(std::move(*upstream));
    } else {
        dial();
    }
}

void Exchange::dial() {
    m_pooled = false;
    m_upstream = {};
    const auto onDone = [this](Upstream upstream, const std::optional<Failure>& failure) {
        const auto self = shared_from_this();
        m_dialer.reset();
        if (failure) {
            m_upstream = std::move(upstream);
            fail(*failure);
        } else {
            send(std::move(upstream));
            onStreamChange();
        }
    };
    m_dialer = std::make_shared<Dialer>(m_services, m_destination, onDone);
    m_dialer->start();
}

void Exchange::send(Upstream upstream) {
    m_upstream = std::move(upstream);
    Stream& stream = *m_upstream.stream;
    stream.watch(weak_from_this());
    stream.markOutput();
    m_bodySent = std::min(m_request.body.size(), sliceBytes);
    stream.write(std::string(m_request.head).append(m_request.body, 0, m_bodySent));
    sendBody();
}

void Exchange::sendBody() {
    Stream& stream = *m_upstream.stream;
    while (m_bodySent < m_request.body.size() && !stream.congested() && !stream.lost()) {
        const std::string_view slice = m_request.body.substr(m_bodySent, sliceBytes);
        stream.write(slice);
        m_bodySent += slice.size();
    }
}

void Exchange::onStreamChange() {
    if (!m_upstream.stream) {
        return;
    }
    sendBody();
    try {
        advance();
    } catch (const Failure& failure) {
        fail(failure);
    } catch (const Error& error) {
        fail({500, "gate.error", error.what(), "Send the request again."});
    }
}

void Exchange::advance() {
    if (!passPortions()) {
        return;
    }
    if (!m_fault) {
        readReply();
    }
    if (m_head.status == 101) {
        m_writer.upgrade(std::move(m_head), m_out);
        flush();
        m_client.upgrade(std::move(m_upstream), m_request.swapped);
    } else if (!passPortions()) {
        return;
    } else if (m_fault) {
        fail(*m_fault);
    } else if (m_screen && m_parser.done()) {
        complete();
    } else {
        flush();
        if (m_upstream.stream->end() != Stream::End::NotYet) {
            onUpstreamEnd();
        }
    }
}

void Exchange::readReply() {
    Stream& stream = *m_upstream.stream;
    m_heard = m_heard || !stream.input().empty();
    std::string body;
    try {
        while (const std::size_t used = m_parser.feed(stream.input(), body)) {
            stream.consume(used);
            if (m_head.status == 0 && m_parser.headDone()) {
                takeHead();
            }
        }
    } catch (const http::Malformed& error) {
        m_fault = upstreamFailure(std::string("sent a malformed reply: ") + error.what());
    }
    if (stream.end() == Stream::End::Clean) {
        m_parser.feedEnd();
    }
    if (!body.empty() && !m_fault) {
        m_fault = m_services.judge.spendMidway(m_job->subject.realHost, {.received = body.size()});
    }
    if (m_screen && !m_fault) {
        m_result.bytes += body.size();
        m_screen->feed(std::move(body), m_parser.done());
    }
}

void Exchange::takeHead() {
    http::Head head = std::move(m_parser.head());
    if (head.status == 101 && !(m_request.webSocket && isPlainWebSocket(head.headers))) {
        throw upstreamFailure("switched to a protocol or an extension that was not offered");
    }
    if (head.status < 200 && head.status != 101) {
        m_writer.interim(std::move(head), m_out);
        m_parser = newParser();
        return;
    }
    m_result.status = head.status;
    m_head = std::move(head);
    if (m_head.status != 101) {
        m_writer.admit(m_head);
        m_screen.emplace(m_services, m_job->request().url, m_job->subject.talk, m_head);
    }
    if (m_head.status == 401 && !m_request.swapped.renewable.empty() && m_renewal == Renewal::NotYet) {
        m_renewal = Renewal::Awaited;
        m_services.brokerage.renew(m_request.swapped, [weak = weak_from_this()] {
            if (const auto self = weak.lock()) {
                self->onRenewed();
            }
        });
    }
}

/// With a new token the request leaves once more, and the agent never hears of the refusal.
void Exchange::onRenewed() {
    m_renewal = Renewal::Done;
    Outgoing again = prepare();
    if (again.swapped.digest.empty() || again.swapped.digest == m_request.swapped.digest) {
        onStreamChange();
        return;
    }
    m_request = std::move(again);
    m_writer = ReplyWriter(m_job->manner, m_request.swapped);
    m_parser = newParser();
    m_screen.reset();
    m_head = {};
    m_fault.reset();
    m_result = {};
    m_heard = false;
    dial();
}

/// False where it must wait, for a ruling or for the client.
bool Exchange::passPortions() {
    while (!m_hearing && m_renewal != Renewal::Awaited && !m_client.congested()) {
        auto portion = m_screen ? m_screen->next() : std::nullopt;
        if (!portion) {
            return true;
        }
        if (portion->attempt) {
            policy::Decision decision = m_services.judge.decide(*portion->attempt);
            m_services.storePins(m_job->subject);
            if (decision.verdict != Verdict::Allow) {
                m_held = std::move(*portion);
                m_hearing.emplace(m_services, m_job->subject, *m_held.attempt, std::move(decision),
                                  [this](const Ruling& ruling) { onRuling(ruling); });
                break;
            }
            warn(*portion->attempt, decision);
        }
        pass(std::move(portion->bytes));
    }
    flush();
    return false;
}

void Exchange::onRuling(const Ruling& ruling) {
    const auto self = shared_from_this();
    m_hearing.reset();
    const std::string bytes = std::exchange(m_held, {}).bytes;
    if (!ruling.refusal) {
        pass(bytes);
    } else if (const Json messages =
                   m_screen->isEventStream() ? rpcMessagesIn(http::eventData(bytes)) : Json();
               !messages.isNull()) {
        // Other calls may share the stream, and this one's client waits for an answer.
        const std::string errors = errorsFor(messages, false, *ruling.refusal);
        pass(errors.empty() ? "" : "event: message\ndata: " + errors + "\n\n");
    } else {
        fail(*ruling.refusal);
        return;
    }
    onStreamChange();
}

void Exchange::pass(std::string bytes) {
    if (!std::exchange(m_replying, true)) {
        m_writer.begin(m_head, m_out);
    }
    m_writer.body(std::move(bytes), m_out);
    if (m_out.size() >= sliceBytes) {
        flush();
    }
}

void Exchange::flush() {
    m_client.sendReply(std::exchange(m_out, {}));
}

void Exchange::onUpstreamEnd() {
    Stream& stream = *m_upstream.stream;
    // A server may close an idle connection just as a request is on its way.
    if (m_pooled && !m_heard && (m_request.idempotent || stream.peerMissedOutput())) {
        dial();
    } else {
        fail(upstreamFailure((m_screen ? "cut its reply short: " : "gave no reply: ") + stream.failure()));
    }
}

void Exchange::complete() {
    pass({});
    m_writer.end(m_out);
    flush();
    report();
    if (m_head.keepAlive && m_bodySent == m_request.body.size()) {
        m_services.pool->keep(std::move(m_destination), std::move(m_upstream));
    }
    m_client.endReply(closingUnless(m_writer.keepAlive()));
}

Failure Exchange::upstreamFailure(const std::string& what) const {
    return {502, "", m_destination.named.toString() + " " + what,
            "The server may have acted on the request. Send it again if that is safe."};
}

void Exchange::fail(const Failure& failure) {
    breakOff();
    m_result.error = m_job->subject.hidingHost(failure.reason);
    m_result.rule = failure.rule;
    report();
    flush();
    if (m_replying) {
        m_client.endReply(m_writer.delimitedByClose() ? Stream::Closing::Reset : Stream::Closing::Cut);
    } else {
        m_client.sendReply(refusalOf(m_job->request(), failure, m_job->manner));
        m_client.endReply(closingUnless(m_job->manner.keepAlive));
    }
}

void Exchange::warn(const Attempt& attempt, const policy::Decision& decision) {
    if (m_screen->isNews(decision.findings)) {
        m_services.daemon->send(
            describeWarning(m_job->subject, attempt, decision, m_services.concealer(decision.findings)));
    }
}

void Exchange::breakOff() {
    m_hearing.reset();
    if (const auto passed = m_screen ? m_screen->unjudged() : std::nullopt) {
        warn(*passed, m_services.judge.decide(*passed));
    }
}

void Exchange::abandon() {
    breakOff();
    m_result.error = "the agent hung up before the reply was complete";
    report();
}

void Exchange::report() {
    m_result.tokens = m_screen ? m_screen->tokens() : usage::Tokens();
    m_result.address = m_upstream.address;
    m_result.ms = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - m_began).count();
    m_services.daemon->report(m_job->subject.parent, m_result);
}

} // namespace nodgate::proxy
