#include "core/proxy/daemon_link.h"

#include "core/base/text.h"
#include "core/proxy/admission.h"

namespace nodgate::proxy {
namespace {

constexpr std::size_t previewBytes = 64 << 10;
constexpr std::size_t rejectionTextBytes = 512;

} // namespace

void DaemonLink::start(Fd socket, const Json& greeting) {
    m_stream = Stream::adopt(m_loop, std::move(socket));
    m_stream->watch(weak_from_this());
    send(greeting);
}

void DaemonLink::send(const Json& head, std::string_view body) {
    if (m_batch.empty()) {
        boost::asio::post(m_loop, [this] {
            m_stream->write(m_batch);
            m_batch.clear();
        });
    }
    rpc::encode(m_batch, head, body);
}

rpc::Message DaemonLink::describe(const HttpRequest& request, const policy::Decision& decision) const {
    rpc::Message message{Json::object({{"type", "request"},
                                       {"verdict", verdictName(decision.verdict)},
                                       {"rule", decision.rule},
                                       {"reason", m_masker.mask(decision.reason)},
                                       {"method", m_masker.mask(request.method)},
                                       {"url", m_masker.mask(request.url.toString())},
                                       {"host", m_masker.mask(request.url.endpoint.toString())},
                                       {"digest", digestOf(request)},
                                       {"body_size", request.body.size()}})};
    if (decision.verdict == Verdict::Ask) {
        Json headers = Json::array();
        for (const Header& header : request.headers) {
            if (!equalsIgnoringCase(header.name, "Proxy-Authorization")) {
                headers.push(Json::array({m_masker.mask(header.name), m_masker.mask(header.value)}));
            }
        }
        message.head.set("headers", std::move(headers));
        // Masked before it is cut, or the cut could leave the start of a secret.
        message.body =
            m_masker.mask(std::string_view(request.body).substr(0, 2 * previewBytes)).substr(0, previewBytes);
    }
    return message;
}

std::int64_t DaemonLink::submit(rpc::Message request, const std::vector<std::string>& secrets,
                                OnVerdict onVerdict) {
    m_waiting.emplace(++m_lastId, std::move(onVerdict));
    send(request.head.set("id", m_lastId).set("secrets", Json::strings(secrets)), request.body);
    return m_lastId;
}

void DaemonLink::cancel(std::int64_t id) {
    m_waiting.erase(id);
    send(Json::object({{"type", "cancel"}, {"id", id}}));
}

void DaemonLink::report(std::int64_t id, const Result& result) {
    Json head = Json::object({{"type", "result"},
                              {"id", id},
                              {"status", result.status},
                              {"bytes", result.bytes},
                              {"ms", result.ms},
                              {"address", result.address},
                              {"error", m_masker.mask(result.error)}});
    if (!result.rule.empty()) {
        head.set("rule", result.rule);
    }
    send(head);
}

void DaemonLink::reject(const Failure& failure, std::string_view target) {
    send(Json::object({{"type", "rejected"},
                       {"rule", failure.rule},
                       {"reason", elided(m_masker.mask(failure.reason), rejectionTextBytes)},
                       {"target", elided(m_masker.mask(target), rejectionTextBytes)}}));
}

void DaemonLink::onStreamChange() {
    m_decoder.feed(m_stream->input());
    m_stream->consume(m_stream->input().size());
    while (const auto message = m_decoder.next()) {
        if (message->head["type"].str() == "verdict") {
            onVerdict(message->head);
        }
    }
    if (m_stream->end() != Stream::End::NotYet || m_stream->lost()) {
        m_loop.stop();
    }
}

void DaemonLink::onVerdict(const Json& verdict) {
    const std::int64_t id = verdict["id"].integer();
    const bool allow = verdict["allow"].boolean();
    const auto waiter = m_waiting.extract(id);
    if (waiter && allow) {
        waiter.mapped()(std::nullopt);
    } else if (waiter) {
        waiter.mapped()(Failure{403, verdict["rule"].str(), verdict["reason"].str(), verdict["note"].str()});
    } else if (allow) {
        // The verdict crossed a `cancel`, and its receipt still wants a result.
        report(id, {.error = "the agent hung up before the request left"});
    }
}

} // namespace nodgate::proxy
