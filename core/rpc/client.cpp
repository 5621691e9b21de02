#include "core/rpc/client.h"

#include "core/rpc/release.h"

#include <unistd.h>

namespace nodgate::rpc {

Client::Client(Fd socket, std::string_view name) : m_channel(std::move(socket)) {
    const Message reply = call("hello", Json::object({{"protocol", protocolVersion}, {"client", name}}));
    requireSameProtocol(reply.head);
    m_daemonPid = reply.head["pid"].integer();
}

std::int64_t Client::request(std::string_view method, Json params, std::string_view body, int attached) {
    m_channel.send(Json::object({{"id", ++m_lastId}, {"method", method}, {"params", std::move(params)}}),
                   body, attached);
    return m_lastId;
}

Message Client::call(std::string_view method, Json params, std::string_view body, int attached) {
    const std::int64_t id = request(method, std::move(params), body, attached);
    for (;;) {
        auto message = m_channel.buffered();
        if (!message) {
            fill();
        } else if (message->head["id"].integer() != id) {
            m_events.push_back(std::move(*message));
        } else if (message->head.has("error")) {
            throw errorFromJson(message->head["error"]);
        } else {
            return {message->head["result"], std::move(message->body)};
        }
    }
}

void Client::notify(std::string_view method, Json params, std::string_view body) {
    m_channel.send(Json::object({{"method", method}, {"params", std::move(params)}}), body);
}

std::optional<Message> Client::pendingEvent() {
    if (m_events.empty()) {
        return m_channel.buffered();
    }
    Message event = std::move(m_events.front());
    m_events.pop_front();
    return event;
}

void Client::fill() {
    if (!m_channel.fill()) {
        throw refused("the daemon closed the connection",
                      "Run the command again to start it; `nodgate ls` shows what became of each run.");
    }
}

Json environmentToJson() {
    Json variables = Json::object();
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        if (const auto equals = text.find('='); equals != std::string_view::npos) {
            variables.set(text.substr(0, equals), text.substr(equals + 1));
        }
    }
    return variables;
}

} // namespace nodgate::rpc
