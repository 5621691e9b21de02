#pragma once

#include "app/api/rejection.h"
#include "core/apitoken/token.h"
#include "core/localserver/responder.h"
#include "core/localserver/wire.h"
#include "core/rpc/client.h"

namespace nodgate::api {

using Clock = std::chrono::steady_clock;

constexpr const char* jsonType = "application/json";

/// Where the API serves.
struct Site {
    Paths paths;
    std::string cwd; ///< Where it was started, which relative paths refer to.
    std::uint16_t port = 0;

    std::string url() const { return "http://127.0.0.1:" + std::to_string(port); }
};

/// One request that has shown the token. Its connection to the daemon has its caller's rights, no more.
class Exchange {
public:
    struct Caller {
        int socket;
        pid_t process;
        std::string bearer;
        bool stays; ///< It keeps the connection for another request.
    };

    Exchange(const Site& site, localserver::Responder& responder, Caller caller)
        : m_site(site), m_responder(responder), m_caller(std::move(caller)) {}

    const Site& site() const { return m_site; }
    bool tokenHolds() const { return Token(m_site.paths).matches(m_caller.bearer); }

    rpc::Client& daemon();
    /// Throws the daemon's error. It sees the call through, since a client that has closed its side may
    /// still read, and must not be told of a failure while the daemon acts.
    rpc::Message call(std::string_view method, Json params);

    /// What only waits ends with the client's side of the connection. The daemon then sees its own go.
    enum class OnClose { GiveUp, GoOn };
    std::optional<rpc::Message> callUntil(Clock::time_point deadline, std::string_view method, Json params,
                                          OnClose onClose = OnClose::GiveUp);
    std::optional<rpc::Message> nextMessage(Clock::time_point deadline, OnClose onClose = OnClose::GiveUp);

    void reply(int status, const Json& value, http::Headers more = {});
    /// The first part begins a reply of this type.
    void stream(const char* type, std::string_view part);
    bool streaming() const { return m_streaming; }

private:
    const Site& m_site;
    localserver::Responder& m_responder;
    Caller m_caller;
    std::optional<rpc::Client> m_daemon;
    std::string m_refusal; ///< What the daemon says to this caller about things that only a person may do.
    bool m_streaming = false;
};

/// `more`, and what every reply carries.
http::Headers replyHeaders(const char* type, bool stays, http::Headers more = {});
/// For poll().
int millisecondsUntil(Clock::time_point deadline);

} // namespace nodgate::api
