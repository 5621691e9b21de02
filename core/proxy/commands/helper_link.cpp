#include "core/proxy/commands/helper_link.h"

#include "core/rpc/channel.h"

namespace nodgate::proxy {

void HelperLink::start(Fd door, std::function<void(const rpc::Message&)> onMessage) {
    auto [ours, theirs] = socketPair();
    try {
        rpc::Channel(std::move(door)).send(Json::object({{"type", "gate"}}), {}, theirs.get());
    } catch (const Error&) {
        return; // The run has ended.
    }
    m_onMessage = std::move(onMessage);
    m_stream = Stream::adopt(m_loop, std::move(ours));
    m_stream->watch(weak_from_this());
}

void HelperLink::send(const Json& head) {
    if (m_stream) {
        std::string frame;
        rpc::encode(frame, head);
        m_stream->write(frame);
    }
}

HelperLink::Inquiry HelperLink::inquire(Json head, OnAnswer onAnswer) {
    auto inquiry = std::make_shared<OnAnswer>(std::move(onAnswer));
    m_inquiries.emplace(++m_lastId, inquiry);
    send(head.set("id", m_lastId));
    if (!m_stream) {
        boost::asio::post(m_loop, [this, id = m_lastId] { deliver(id, {}); });
    }
    return inquiry;
}

void HelperLink::deliver(std::int64_t id, const Json& answer) {
    const auto entry = m_inquiries.extract(id);
    if (const Inquiry inquiry = entry ? entry.mapped().lock() : nullptr) {
        (*inquiry)(answer);
    }
}

void HelperLink::onStreamChange() {
    if (!m_stream) {
        return;
    }
    m_decoder.feed(m_stream->input());
    m_stream->consume(m_stream->input().size());
    while (const auto message = m_decoder.next()) {
        const Json& head = message->head;
        head["type"].str() == "answer" ? deliver(head["id"].integer(), head) : m_onMessage(*message);
    }
    if (m_stream->end() != Stream::End::NotYet || m_stream->lost()) {
        m_stream.reset();
        while (!m_inquiries.empty()) {
            deliver(m_inquiries.begin()->first, {});
        }
    }
}

} // namespace nodgate::proxy
