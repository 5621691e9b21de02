#pragma once

#include "core/policy/programs.h"
#include "core/proxy/commands/helper_link.h"
#include "core/proxy/commands/lineage.h"

namespace nodgate::proxy {

struct Services;

/// The process at the other end of a connection.
struct Sender {
    std::string program; ///< Its executable; empty where unknown.
    std::string script;  ///< What that interprets.
    std::string called;  ///< The path by which it was started, or for git's transport the path of git.
    Lineage lineage;

    /// As an action's `program`.
    std::string names() const;
};

/// Finds a connection's sender, but only once a rule, an approval or a card needs it.
class SenderLookup {
public:
    explicit SenderLookup(int socket) : m_socket(socket) {}

    /// Whether the next request must wait. `onFound` then comes from the loop, unless this is gone.
    bool pending(Services& services, const std::function<void()>& onFound);
    /// Looks it up whether or not anything depends on it.
    void start(Services& services, const std::function<void()>& onFound);
    bool answered() const { return m_answered; }
    const Sender& sender() const { return m_sender; }

private:
    void take(Services& services, const Json& answer);

    int m_socket;
    HelperLink::Inquiry m_inquiry;
    bool m_answered = false;
    Sender m_sender;
};

} // namespace nodgate::proxy
