#include "app/browser/devtools.h"

#include "core/base/error.h"

namespace nodgate::browser {

std::string errorText(const std::string& message, int code) {
    return Json::object({{"code", code}, {"message", message}}).dump();
}

bool DevTools::congested() const {
    return m_wire->backlog() > (std::size_t{16} << 20) || m_pending.size() > 100'000;
}

void DevTools::read() {
    std::string& input = m_wire->input;
    std::string_view rest = input;
    if (m_remote) {
        while (const auto message = m_frames.read(rest)) {
            if (message->opcode == http::Opcode::Ping) {
                m_wire->send(http::frameOf({http::Opcode::Pong, message->payload}, http::Side::Client));
            } else if (message->opcode == http::Opcode::Close) {
                m_closed = true;
            } else if (message->opcode != http::Opcode::Pong) {
                handle(message->payload);
            }
        }
    } else {
        for (auto end = rest.find('\0', m_searched); end != std::string_view::npos; end = rest.find('\0')) {
            handle(rest.substr(0, end));
            rest.remove_prefix(end + 1);
        }
        m_searched = rest.size();
        if (rest.size() > 4 * largestMessage) {
            throw refused("the browser sent a message past the limit of 512 MiB");
        }
    }
    input.erase(0, input.size() - rest.size());
}

void DevTools::handle(std::string_view text) {
    cdp::Envelope message = cdp::Envelope::parse(text);
    if (message.id) {
        if (auto waiting = m_pending.extract(*message.id)) {
            waiting.mapped().answer(message);
        }
    } else if (!takenByClient(message) && m_listeners.contains(message.method)) {
        const Json params = cdp::readJson(message.params);
        for (auto [listener, end] = m_listeners.equal_range(message.method); listener != end; ++listener) {
            listener->second(params, message.session);
        }
    }
}

void DevTools::call(const std::string& method, const Json& params, const std::string& session, Done done) {
    pass({.method = method, .session = session, .params = params.dump()}, [done = std::move(done)](
                                                                              cdp::Envelope& reply) {
        if (done) {
            const std::string failure = cdp::readJson(reply.error)["message"].str();
            done(cdp::readJson(reply.result), failure.empty() && !reply.error.empty() ? "failed" : failure);
        }
    });
}

void DevTools::pass(cdp::Envelope command, Answer answer) {
    // Chromium's ids have 32 bits.
    do {
        m_lastId = m_lastId % 0x7FFFFFFF + 1;
    } while (m_pending.contains(m_lastId));
    command.id = m_lastId;
    m_pending[m_lastId] = {command.session, std::move(answer)};
    m_wire->send(m_remote ? http::frameOf({http::Opcode::Text, command.text()}, http::Side::Client)
                          : command.text() + '\0');
}

void DevTools::abandon(const std::string& session) {
    std::vector<Answer> answers;
    std::erase_if(m_pending, [&](const auto& entry) {
        if (entry.second.session == session) {
            answers.push_back(entry.second.answer);
        }
        return entry.second.session == session;
    });
    for (const Answer& answer : answers) {
        cdp::Envelope reply{.error = errorText("Session with given id not found.", -32001)};
        answer(reply);
    }
}

} // namespace nodgate::browser
