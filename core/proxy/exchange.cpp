#include "core/proxy/exchange.h"

namespace nodgate::proxy {
namespace {

constexpr std::size_t sliceBytes = 128 << 10;

std::optional<Stream::Closing> closingUnless(bool keepAlive) {
    return keepAlive ? std::nullopt : std::optional(Stream::Closing::Orderly);
}

} // namespace

Exchange::Exchange(Services& services, Client& client, Job job)
    : m_services(services), m_client(client), m_job(std::move(job)),
      m_writer(m_job.manner, m_job.request.swapped), m_parser(newParser()) {}

http::Parser Exchange::newParser() const {
    using Kind = http::Parser::Kind;
    return http::Parser(m_job.manner.headOnly ? Kind::ResponseWithoutBody : Kind::Response);
}

void Exchange::start() {
    if (auto upstream = m_services.pool->take(m_job.destination, m_job.request.idempotent)) {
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
    m_dialer = std::make_shared<Dialer>(m_services, m_job.destination, onDone);
    m_dialer->start();
}

void Exchange::send(Upstream upstream) {
    m_upstream = std::move(upstream);
    Stream& stream = *m_upstream.stream;
    stream.watch(weak_from_this());
    stream.markOutput();
    const Outgoing& request = m_job.request;
    m_bodySent = std::min(request.body.size(), sliceBytes);
    stream.write(std::string(request.head).append(request.body, 0, m_bodySent));
    sendBody();
}

void Exchange::sendBody() {
    Stream& stream = *m_upstream.stream;
    const std::string_view body = m_job.request.body;
    while (m_bodySent < body.size() && !stream.congested() && !stream.lost()) {
        const std::string_view slice = body.substr(m_bodySent, sliceBytes);
        stream.write(slice);
        m_bodySent += slice.size();
    }
}

void Exchange::onStreamChange() {
    if (!m_upstream.stream) {
        return;
    }
    sendBody();
    if (m_client.congested()) {
        return;
    }
    std::string out;
    std::optional<Failure> failure;
    try {
        translateReply(out);
    } catch (const http::Malformed& error) {
        failure = upstreamFailure(std::string("sent a malformed reply: ") + error.what());
    } catch (const Failure& refusal) {
        failure = refusal;
    }
    if (!failure && m_parser.done()) {
        complete(out);
        return;
    }
    m_client.sendReply(out);
    if (failure) {
        fail(*failure);
    } else if (m_upstream.stream->end() != Stream::End::NotYet) {
        onUpstreamEnd();
    }
}

void Exchange::translateReply(std::string& out) {
    Stream& stream = *m_upstream.stream;
    m_heard = m_heard || !stream.input().empty();
    std::string body;
    while (const std::size_t used = m_parser.feed(stream.input(), body)) {
        stream.consume(used);
        if (!m_replying && m_parser.headDone()) {
            translateHead(out);
        }
    }
    m_result.bytes += body.size();
    m_writer.body(body, out);
    if (stream.end() == Stream::End::Clean) {
        m_parser.feedEnd();
    }
}

void Exchange::translateHead(std::string& out) {
    http::Head head = std::move(m_parser.head());
    if (head.status == 101) {
        throw upstreamFailure("switched protocols unasked");
    }
    if (head.status < 200) {
        m_writer.interim(std::move(head), out);
        m_parser = newParser();
        return;
    }
    m_result.status = head.status;
    m_upstreamStaysOpen = head.keepAlive;
    m_writer.begin(std::move(head), out);
    m_replying = true;
}

void Exchange::onUpstreamEnd() {
    Stream& stream = *m_upstream.stream;
    // A server may close an idle connection just as a request is on its way.
    if (m_pooled && !m_heard && (m_job.request.idempotent || stream.peerMissedOutput())) {
        dial();
    } else {
        fail(upstreamFailure((m_replying ? "cut its reply short: " : "gave no reply: ") + stream.failure()));
    }
}

void Exchange::complete(std::string& out) {
    m_writer.end(out);
    m_client.sendReply(out);
    report();
    if (m_upstreamStaysOpen && m_bodySent == m_job.request.body.size()) {
        m_services.pool->keep(std::move(m_job.destination), std::move(m_upstream));
    }
    m_client.endReply(closingUnless(m_writer.keepAlive()));
}

Failure Exchange::upstreamFailure(const std::string& what) const {
    return {502, "", m_job.destination.named.toString() + " " + what,
            "The server may have acted on the request. Send it again if that is safe."};
}

void Exchange::fail(const Failure& failure) {
    m_result.error = failure.reason;
    m_result.rule = failure.rule;
    report();
    if (m_replying) {
        m_client.endReply(m_writer.delimitedByClose() ? Stream::Closing::Reset : Stream::Closing::Cut);
    } else {
        m_client.sendReply(replyFor(failure, m_job.manner));
        m_client.endReply(closingUnless(m_job.manner.keepAlive));
    }
}

void Exchange::abandon() {
    m_result.error = "the agent hung up before the reply was complete";
    report();
}

void Exchange::report() {
    m_result.address = m_upstream.address;
    m_result.ms = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - m_began).count();
    m_services.daemon->report(m_job.id, m_result);
}

} // namespace nodgate::proxy
