#include "core/proxy/socket_relay.h"

namespace nodgate::proxy {

SocketRelay::SocketRelay(Services& services, std::shared_ptr<Stream> client,
                         std::shared_ptr<const Job> handshake, const Swapped& swapped)
    : Relay(services, std::move(client)), m_handshake(std::move(handshake)), m_masker(swapped.forms),
      m_outward(services, http::Side::Client), m_inward(services, http::Side::Server) {
    m_subject = m_handshake->subject;
    m_result.status = 101;
}

void SocketRelay::start(Upstream upstream) {
    m_upstream = std::move(upstream);
    m_upstream.stream->watch(weak_from_this());
    onStreamChange();
}

Stream& SocketRelay::sourceOf(const Lane& lane) const {
    return &lane == &m_outward ? *m_client : *m_upstream.stream;
}

Stream& SocketRelay::sinkOf(const Lane& lane) const {
    return &lane == &m_outward ? *m_upstream.stream : *m_client;
}

void SocketRelay::advance() {
    const bool clientDone = pump(m_outward);
    const bool serverDone = pump(m_inward);
    const bool clientGone =
        m_client->end() != Stream::End::NotYet && m_outward.hearing && m_outward.hearing->asks();
    if (serverDone || clientGone || (clientDone && m_upstream.stream->flushed()) ||
        (m_client->lost() && m_client->end() == Stream::End::NotYet)) {
        finish();
    }
}

/// True once the lane's source has ended, and all that it sent has passed.
bool SocketRelay::pump(Lane& lane) {
    while (!lane.hearing && !sinkOf(lane).congested()) {
        auto message = read(lane);
        lane.reservation.resize(message ? message->payload.size() : lane.reader.heldBytes());
        if (!message) {
            return sourceOf(lane).end() != Stream::End::NotYet;
        }
        judge(lane, std::move(*message));
    }
    return false;
}

std::optional<http::SocketMessage> SocketRelay::read(Lane& lane) {
    Stream& source = sourceOf(lane);
    std::string_view bytes = source.input();
    try {
        auto message = lane.reader.read(bytes);
        source.consume(source.input().size() - bytes.size());
        return message;
    } catch (const http::BadFrame& error) {
        m_closeCode = error.code();
        throw Failure{400, m_closeCode == http::CloseCode::TooBig ? "limit.message" : "websocket.malformed",
                      error.what()};
    }
}

void SocketRelay::judge(Lane& lane, http::SocketMessage message) {
    lane.opcode = message.opcode;
    WebSocketMessages action{.url = m_handshake->request().url,
                             .fromServer = &lane == &m_inward,
                             .admitted = true,
                             .program = m_handshake->request().program};
    action.payloads.push_back(std::move(message.payload));
    lane.attempt = {std::move(action)};
    policy::Decision decision = m_services.judge.decide(lane.attempt);
    m_services.storePins(m_subject);
    if (isPlainlyAllowed(decision)) {
        forward(lane, std::move(decision));
    } else {
        lane.hearing.emplace(m_services, m_subject, lane.attempt, std::move(decision),
                             [this, &lane](Ruling ruling) { onRuling(lane, std::move(ruling)); });
    }
}

void SocketRelay::onRuling(Lane& lane, Ruling ruling) {
    lane.hearing.reset();
    if (ruling.refusal) {
        finish(ruling.refusal);
        return;
    }
    try {
        forward(lane, std::move(ruling.decision));
    } catch (const Failure& failure) {
        finish(failure);
    }
    onStreamChange();
}

void SocketRelay::forward(Lane& lane, policy::Decision decision) {
    Action& action = decision.redacted ? *decision.redacted : lane.attempt.action;
    std::string payload = std::move(std::get<WebSocketMessages>(action).payloads.front());
    if (&lane == &m_outward) {
        spend({.sent = payload.size()});
    } else {
        spend({.received = payload.size()});
        payload = m_masker.mask(payload);
    }
    sinkOf(lane).write(http::frameOf({lane.opcode, std::move(payload)}, lane.writer));
}

std::optional<Failure> SocketRelay::revoked() const {
    return m_services.judge.revoked(m_handshake->attempt, m_handshake->decision);
}

void SocketRelay::takeLeave(const std::optional<Failure>& failure) {
    m_outward.hearing.reset();
    m_inward.hearing.reset();
    if (failure) {
        const std::string note =
            failure->status == 403 && !failure->advice.empty() ? failure->advice + " " : "";
        m_client->write(
            http::frameOf(http::closeMessage(m_closeCode, failure->rule + ": " + note + failure->reason),
                          http::Side::Server));
        // The server learns nothing of the policy.
        m_upstream.stream->write(http::frameOf(http::closeMessage(m_closeCode, {}), http::Side::Client));
    }
}

} // namespace nodgate::proxy
