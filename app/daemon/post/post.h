#pragma once

#include "app/daemon/planning/plan.h"
#include "app/daemon/run/journal.h"
#include "app/loop/turns.h"
#include "core/post/mailbox.h"

#include <map>

namespace nodgate::server {

class Supervisor;

/// The relay between gates, and the daemon's side of their other tools: docs/protocol.md. It stores and
/// forwards envelopes, and reads none.
class Post {
public:
    /// The gate that asks.
    struct Client {
        Journal& journal;
        const Plan& plan;
        const policy::Policy& policy; ///< In force.
        /// Sends a `post` message. It may be kept, and does nothing once that gate has gone.
        std::function<void(Json)> tell;
    };

    explicit Post(Supervisor& supervisor) : m_supervisor(supervisor) {}

    void handle(const Client& client, const Json& message);
    /// The run has ended.
    void forget(const std::string& run) {
        m_readers.erase(run);
        m_searches.erase(run);
    }

private:
    struct Reader {
        std::string mailbox;
        std::function<void(Json)> tell;
    };

    /// Null where the answer comes later.
    Json answer(const Client& client, const Json& message);
    Json open(const Client& client);
    void put(const Client& client, const Json& message);
    void settle(const Client& client, const Json& message);
    void claim(const Client& client, const Json& message);
    void discover(const Client& client, const Json& message);

    Supervisor& m_supervisor;
    std::map<std::string, Reader> m_readers;               ///< By run.
    std::map<std::string, int> m_claims;                   ///< The same.
    std::map<std::string, std::weak_ptr<void>> m_searches; ///< The same; each search under way has a share.
    loop::Turns m_searchTurns;
};

} // namespace nodgate::server
