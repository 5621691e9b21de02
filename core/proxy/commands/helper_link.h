#pragma once

#include "core/proxy/stream.h"
#include "core/rpc/message.h"

#include <functional>
#include <map>

namespace nodgate::proxy {

/// The gate's side of its link to the run's helper: docs/protocol.md.
class HelperLink : public Stream::Observer, public std::enable_shared_from_this<HelperLink> {
public:
    using OnAnswer = std::function<void(const Json&)>;
    /// Dropping it drops the answer.
    using Inquiry = std::shared_ptr<OnAnswer>;

    explicit HelperLink(Loop& loop) : m_loop(loop) {}

    /// Sends the helper a new socket through the `door`. `onMessage` gets all but answers.
    void start(Fd door, std::function<void(const rpc::Message&)> onMessage);
    void send(const Json& head);
    /// The answer comes from the loop, and is null where there is no helper.
    Inquiry inquire(Json head, OnAnswer onAnswer);

private:
    void onStreamChange() override;
    void deliver(std::int64_t id, const Json& answer);

    Loop& m_loop;
    std::function<void(const rpc::Message&)> m_onMessage;
    std::shared_ptr<Stream> m_stream;
    rpc::Decoder m_decoder;
    std::map<std::int64_t, std::weak_ptr<OnAnswer>> m_inquiries;
    std::int64_t m_lastId = 0;
};

} // namespace nodgate::proxy
