#pragma once

#include "app/daemon/outcome.h"
#include "app/loop/link.h"

#include <sys/types.h>

#include <map>

namespace nodgate::server {

class KeyLane;
class ScreenReplay;

/// One client of the daemon.
struct Connection : std::enable_shared_from_this<Connection> {
    enum class Frames {
        Flowing,
        AwaitingFull, ///< A full frame has been asked for; changes mean nothing until it comes.
        Behind,       ///< The client reads too slowly, and gets none until it has caught up.
    };

    pid_t pid = 0;
    std::int64_t protocol = 0;
    std::string identity;    ///< How receipts name it; empty until it has said hello.
    std::string ownedRun;    ///< A run that is stopped when this client goes.
    std::string startingRun; ///< The run that it last asked to start.
    int cancels = 0;         ///< How often it has taken a start back.
    bool subscribed = false;
    bool stranger = false; ///< It acts for a process that is not known to be outside every run.
    std::map<std::string, Frames> watched;
    std::optional<loop::Link> link;
    std::shared_ptr<ScreenReplay> replay;
    std::shared_ptr<KeyLane> keys;
};

/// One request. It may be copied and answered later, even after its client has gone.
class Call {
public:
    Call(const std::shared_ptr<Connection>& connection, Json id)
        : m_connection(connection), m_id(std::move(id)), m_cancels(connection->cancels) {}

    void reply(Json result = Json::object(), std::string_view body = {}) const {
        send("result", std::move(result), body);
    }
    void fail(const std::exception& error) const { send("error", rpc::errorToJson(error), {}); }
    void finish(const Failure& failure, Json result = Json::object()) const {
        failure ? fail(*failure) : reply(std::move(result));
    }
    /// A callback that does that.
    auto finisher() const {
        return [call = *this](const Failure& failure, const Json& result) { call.finish(failure, result); };
    }
    /// Whether its client has gone. Any thread may ask.
    bool abandoned() const { return m_connection.expired(); }
    /// Whether its client has sent run.cancelStart since.
    bool cancelled() const {
        const auto connection = m_connection.lock();
        return connection && connection->cancels != m_cancels;
    }
    /// A copy that keeps `resource` alive, in place of any before, for as long as it or its copies live.
    Call holding(std::shared_ptr<void> resource) const {
        Call copy = *this;
        copy.m_held = std::move(resource);
        return copy;
    }
    void noteStarting(const std::string& run) const {
        if (const auto connection = m_connection.lock()) {
            connection->startingRun = run;
        }
    }
    /// Runs `work`, and answers with the error where it throws.
    void attempt(const loop::Callback& work) const {
        try {
            work();
        } catch (const std::exception& error) {
            fail(error);
        }
    }

private:
    void send(const char* key, Json value, std::string_view body) const {
        if (const auto connection = m_connection.lock(); connection && !m_id.isNull()) {
            connection->link->send(Json::object({{"id", m_id}, {key, std::move(value)}}), body);
        }
    }

    std::weak_ptr<Connection> m_connection;
    Json m_id;
    int m_cancels;
    std::shared_ptr<void> m_held;
};

} // namespace nodgate::server
