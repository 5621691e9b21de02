#pragma once

#include "app/browser/wire.h"
#include "core/cdp/envelope.h"
#include "core/http/websocket.h"

#include <functional>
#include <map>
#include <memory>

namespace nodgate::browser {

constexpr std::size_t largestMessage = std::size_t{128} << 20;

/// The one connection to the browser, which the guard and the agent's clients share.
class DevTools {
public:
    /// `failure` is empty where the command went well.
    using Done = std::function<void(const Json& result, const std::string& failure)>;
    using Answer = std::function<void(cdp::Envelope&)>;
    using Listener = std::function<void(const Json& params, const std::string& session)>;

    /// A remote browser's messages come in WebSocket frames, and Chromium's end in NUL.
    DevTools(std::unique_ptr<Wire> wire, bool remote) : m_wire(std::move(wire)), m_remote(remote) {}

    Wire& wire() { return *m_wire; }
    bool remote() const { return m_remote; }
    bool ended() const { return m_closed || m_wire->ended(); }
    bool congested() const;
    /// Handles what the wire has read.
    void read();

    void call(const std::string& method, const Json& params = Json::object(), const std::string& session = {},
              Done done = {});
    /// Sends a command under an id of this connection's.
    void pass(cdp::Envelope command, Answer answer);
    /// Answers what still waits in a session that has ended.
    void abandon(const std::string& session);

    /// For the events that no client takes.
    void on(const std::string& method, Listener listener) {
        m_listeners.emplace(method, std::move(listener));
    }
    std::function<bool(cdp::Envelope&)> takenByClient;

private:
    struct Pending {
        std::string session;
        Answer answer;
    };

    void handle(std::string_view text);

    std::unique_ptr<Wire> m_wire;
    bool m_remote;
    bool m_closed = false;
    http::SocketReader m_frames{http::Side::Server, largestMessage};
    std::size_t m_searched = 0;
    std::int64_t m_lastId = 0;
    std::map<std::int64_t, Pending> m_pending;
    std::multimap<std::string, Listener> m_listeners;
};

/// A reply's `error`.
std::string errorText(const std::string& message, int code = -32000);

} // namespace nodgate::browser
