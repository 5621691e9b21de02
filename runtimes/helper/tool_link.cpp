#include "runtimes/helper/tool_link.h"

#include "core/toolserver/session.h"
#include "core/toolserver/wire.h"
#include "runtimes/helper/gate_port.h"

#include <sys/socket.h>

#include <array>

namespace nodgate::helper {
namespace {

/// Only for its id. The gate is the judge of what is malformed.
Json messageIn(std::string_view line) {
    try {
        return Json::parse(line);
    } catch (const Error&) {
        return {};
    }
}

} // namespace

void ToolLink::send(const std::string& line) {
    if (!m_gate) {
        m_gate = connectToGate(m_address);
        m_unsent = toolserver::greeting + m_address["token"].str() + "\n";
    }
    if (const Json message = messageIn(line); message.has("method") && toolserver::isId(message["id"])) {
        m_unanswered.push_back(message["id"]);
    } else if (message["method"].str() == "notifications/cancelled") {
        std::erase(m_unanswered, message["params"]["requestId"]);
    }
    m_unsent.append(line).append("\n");
}

void ToolLink::leave() {
    if (m_gate) {
        m_unsent.append(toolserver::farewell).append("\n");
    }
}

void ToolLink::advance() {
    if (const ssize_t sent = ::send(fd(), m_unsent.data(), m_unsent.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        sent > 0) {
        m_unsent.erase(0, static_cast<std::size_t>(sent));
    }
    std::array<char, 65536> buffer{};
    const ssize_t count = ::recv(fd(), buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (count <= 0) {
        if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
            disconnect();
        }
        return;
    }
    m_unread.append(buffer.data(), static_cast<std::size_t>(count));
    for (std::size_t end = 0; (end = m_unread.find('\n')) != std::string::npos; m_unread.erase(0, end + 1)) {
        const std::string line = m_unread.substr(0, end + 1);
        std::erase(m_unanswered, messageIn(line)["id"]);
        m_take(line);
    }
}

void ToolLink::disconnect() {
    m_gate.reset();
    m_unsent.clear();
    m_unread.clear();
    for (const Json& id : std::exchange(m_unanswered, {})) {
        m_take(toolserver::faultLine(id,
                                     "The run's gate closed the connection before it answered. Call again."));
    }
}

} // namespace nodgate::helper
