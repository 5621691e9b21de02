#pragma once

#include "core/base/fd.h"
#include "core/toolserver/session.h"

#include <functional>

namespace nodgate::helper {

/// Carries lines of MCP to the gate and back. Where the gate is restarted, the requests that it had
/// fail, and the next line makes a new connection.
class ToolLink {
public:
    using Take = std::function<void(const std::string& line)>;

    /// `take` gets each reply, with its line feed.
    ToolLink(Json address, Take take) : m_address(std::move(address)), m_take(std::move(take)) {}

    /// Negative while there is no connection.
    int fd() const { return m_gate.get(); }
    bool wantsToWrite() const { return !m_unsent.empty(); }
    void send(const std::string& line);
    /// Writes and reads as much as it can without waiting.
    void advance();
    /// Says that no more follows, so that the gate closes once it has answered.
    void leave();

private:
    void disconnect();

    Json m_address;
    Take m_take;
    Fd m_gate;
    std::string m_unsent;
    std::string m_unread;
    Json::Array m_unanswered; ///< Ids.
};

} // namespace nodgate::helper
