#include "core/proxy/daemon_link.h"

#include "core/base/text.h"

namespace nodgate::proxy {
namespace {

constexpr std::size_t rejectionTextBytes = 512;
/// About sixteen requests. The daemon signs and stores these while the gate judges the next.
constexpr std::size_t batchBytes = 6 << 10;

} // namespace

void DaemonLink::start(Fd socket, const Json& greeting, OnPolicy onPolicy) {
    m_onPolicy = std::move(onPolicy);
    m_stream = Stream::adopt(m_loop, std::move(socket));
    m_stream->watch(weak_from_this());
    send(greeting);
}

void DaemonLink::send(const Json& head, std::string_view body) {
    if (!std::exchange(m_flushDue, true)) {
        boost::asio::post(m_loop, [this] {
            m_flushDue = false;
            flush();
        });
    }
    rpc::encode(m_batch, head, body);
    if (m_batch.size() >= batchBytes) {
        flush();
    }
}

void DaemonLink::flush() {
    m_stream->write(m_batch);
    m_batch.clear();
}

std::int64_t DaemonLink::submit(rpc::Message request, Waiter& waiter) {
    m_waiting.emplace(++m_lastId, &waiter);
    send(request.head.set("id", m_lastId), request.body);
    return m_lastId;
}

void DaemonLink::cancel(std::int64_t id, std::string_view reason) {
    if (m_waiting.erase(id) != 0) {
        Json head = Json::object({{"type", "cancel"}, {"id", id}});
        send(reason.empty() ? head : head.set("reason", reason));
    }
}

void DaemonLink::report(std::int64_t id, const Result& result) {
    Json head = Json::object({{"type", "result"},
                              {"id", id},
                              {"status", result.status},
                              {"bytes", result.bytes},
                              {"ms", result.ms},
                              {"address", result.address},
                              {"error", m_concealer.text(result.error)}});
    if (!result.rule.empty()) {
        head.set("rule", result.rule);
    }
    if (result.tokens.any()) {
        head.set("tokens", result.tokens.toJson());
    }
    send(head);
}

void DaemonLink::reject(const Failure& failure, std::string_view target) {
    send(Json::object({{"type", "rejected"},
                       {"rule", failure.rule},
                       {"reason", elided(m_concealer.text(failure.reason), rejectionTextBytes)},
                       {"target", elided(m_concealer.text(target), rejectionTextBytes)}}));
}

void DaemonLink::onStreamChange() {
    m_decoder.feed(m_stream->input());
    m_stream->consume(m_stream->input().size());
    while (const auto message = m_decoder.next()) {
        if (const std::string& type = message->head["type"].str(); type == "verdict") {
            onVerdict(message->head);
        } else if (type == "policy" || type == "api") {
            onPolicy(message->head);
        } else if (type == "secrets") {
            m_onPolicy(message->head);
        } else if (type == "post") {
            onPost(message->head);
        } else if (type == "sync") {
            send(Json::object({{"type", "synced"}}));
        }
    }
    if (m_stream->end() != Stream::End::NotYet || m_stream->lost()) {
        m_loop.stop();
    }
}

void DaemonLink::onVerdict(const Json& verdict) {
    const std::int64_t id = verdict["id"].integer();
    if (const auto waiter = m_waiting.extract(id)) {
        waiter.mapped()->onVerdict(verdict);
    } else if (verdict["allow"].boolean()) {
        // The verdict crossed a `cancel`, and its receipt still wants a result.
        report(id, {.error = "the agent hung up or the policy changed before the request left"});
    }
}

void DaemonLink::onPolicy(const Json& message) {
    Json reply = Json::object({{"type", "applied"}});
    try {
        m_onPolicy(message);
        // A copy, since a waiter may come again under a new id.
        for (const auto& entry : std::map(m_waiting)) {
            entry.second->onPolicy();
        }
    } catch (const Error& error) {
        reply.set("error", rpc::errorToJson(error));
    }
    send(reply);
}

} // namespace nodgate::proxy
