#include "app/api/exchange.h"

#include "core/rpc/control_socket.h"

#include <poll.h>

#include <algorithm>

namespace nodgate::api {

http::Headers replyHeaders(const char* type, bool stays, http::Headers more) {
    more.insert(more.begin(), {{"Content-Type", type},
                               {"Connection", stays ? "keep-alive" : "close"},
                               {"Cache-Control", "no-store"},
                               {"X-Content-Type-Options", "nosniff"}});
    return more;
}

int millisecondsUntil(Clock::time_point deadline) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    return static_cast<int>(std::max<std::int64_t>(left.count(), 0));
}

rpc::Client& Exchange::daemon() {
    if (!m_daemon) {
        Fd socket = rpc::connectToDaemon(m_site.paths);
        if (!socket) {
            throw Rejection(503, "the daemon is stopping", "Start the API again with `nodgate api start`.");
        }
        rpc::Client client(std::move(socket), "api");
        m_refusal =
            client.call("api.actFor", Json::object({{"pid", m_caller.process}})).head["refusal"].str();
        m_daemon.emplace(std::move(client));
    }
    return *m_daemon;
}

std::optional<rpc::Message> Exchange::nextMessage(Clock::time_point deadline, OnClose onClose) {
    rpc::Client& client = daemon();
    const int caller = onClose == OnClose::GiveUp ? m_caller.socket : -1;
    for (;;) {
        if (auto message = client.pendingEvent()) {
            return message;
        }
        std::array<pollfd, 2> watched{{{client.fd(), POLLIN, 0}, {caller, POLLRDHUP, 0}}};
        if (::poll(watched.data(), watched.size(), millisecondsUntil(deadline)) == 0) {
            return std::nullopt;
        }
        if (watched[1].revents != 0) {
            throw Rejection(400, "the client closed its side of the connection",
                            "Keep it open for the reply.");
        }
        if (watched[0].revents != 0) {
            client.fill();
        }
    }
}

std::optional<rpc::Message> Exchange::callUntil(Clock::time_point deadline, std::string_view method,
                                                Json params, OnClose onClose) {
    const std::int64_t id = daemon().request(method, std::move(params));
    while (auto message = nextMessage(deadline, onClose)) {
        if (message->head["id"].integer() != id) {
            continue;
        }
        if (!message->head.has("error")) {
            return rpc::Message{message->head["result"], std::move(message->body)};
        }
        const Error error = rpc::errorFromJson(message->head["error"]);
        if (error.what() == m_refusal) {
            throw Rejection(403, m_refusal, error.remedy());
        }
        throw Error(error);
    }
    return std::nullopt;
}

rpc::Message Exchange::call(std::string_view method, Json params) {
    auto result =
        callUntil(Clock::now() + std::chrono::minutes(30), method, std::move(params), OnClose::GoOn);
    if (!result) {
        throw Rejection(504, "the daemon has not answered within 30 minutes", "Read its log.");
    }
    return std::move(*result);
}

void Exchange::reply(int status, const Json& value, http::Headers more) {
    m_responder.reply(status, value.dump() + "\n", replyHeaders(jsonType, m_caller.stays, std::move(more)));
}

void Exchange::stream(const char* type, std::string_view part) {
    const bool begun =
        std::exchange(m_streaming, true) || m_responder.beginStream(200, replyHeaders(type, m_caller.stays));
    if (!begun || !m_responder.chunk(part)) {
        throw refused("the client has gone, or has read nothing for 30 seconds");
    }
}

} // namespace nodgate::api
