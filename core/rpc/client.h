#pragma once

#include "core/rpc/channel.h"

#include <deque>

namespace nodgate::rpc {

/// A blocking client of the daemon.
class Client {
public:
    /// Greets the daemon. `name` is how receipts name this client: "cli" or "window".
    Client(Fd socket, std::string_view name);

    /// Returns the reply's result and body, or throws its error. Events that arrive first are kept.
    Message call(std::string_view method, Json params = Json::object(), std::string_view body = {},
                 int attached = -1);
    /// Sends a request and returns its id. The reply arrives among the events.
    std::int64_t request(std::string_view method, Json params, std::string_view body = {}, int attached = -1);
    /// A request that wants no reply.
    void notify(std::string_view method, Json params, std::string_view body = {});

    /// An event that has arrived already.
    std::optional<Message> pendingEvent();
    /// Reads more from the daemon, waiting for it; throws where the daemon has gone.
    void fill();

    int fd() const { return m_channel.fd(); }
    std::int64_t daemonPid() const { return m_daemonPid; }

private:
    Channel m_channel;
    std::deque<Message> m_events;
    std::int64_t m_lastId = 0;
    std::int64_t m_daemonPid = 0;
};

/// The process's environment as an object, for run.start.
Json environmentToJson();

} // namespace nodgate::rpc
