#pragma once

#include "app/mcp/peer.h"
#include "core/policy/decide.h"
#include "core/policy/memory.h"
#include "core/rpc/channel.h"

namespace nodgate::wrap {

/// Passes messages between an MCP client and its stdio server. Each is judged first, and whatever
/// the client sends waits for its receipt.
class Relay {
public:
    /// `settings` is the daemon's `configure` message.
    Relay(rpc::Channel& daemon, const Json& settings, Fd client, Fd server);

    /// Returns once the server has ended and the client has its last messages, or the daemon has gone.
    void run();

private:
    /// One line, which is one message or a batch.
    struct Parcel {
        bool fromClient = false;
        std::string text;
        std::vector<mcp::Message> messages;
        policy::Decision decision;
        std::vector<mcp::Drift> drifts; ///< What its card shows, and an approval accepts.
    };

    void take(Peer& from, bool fromClient);
    void judge(Parcel& parcel);
    void propose(Parcel parcel);
    Json report(const Parcel& parcel, std::string_view type) const;
    void reject(bool fromClient, const std::string& problem);
    void handleDaemon(const Json& message);
    void obey(const Json& settings);
    void conclude(const Json& verdict);
    void forward(const Parcel& parcel);
    void refuse(const Parcel& parcel, const Json& verdict);
    void closeCall(const mcp::Message& response, std::size_t bytes, const std::string& rule);
    void keepPins();
    bool hasRoom() const;

    rpc::Channel& m_daemon;
    std::string m_name;
    std::string m_pinKey;
    Peer m_client;
    Peer m_server;

    policy::Policy m_policy;
    inspect::Known m_known;
    policy::Memory m_memory;
    std::shared_ptr<mcp::Session> m_session;
    mcp::Pins m_keptPins;
    bool m_narrowed = false;

    std::int64_t m_lastId = 0;
    std::map<std::int64_t, Parcel> m_waiting;
    std::map<std::string, std::int64_t> m_calls; ///< Forwarded requests by their JSON-RPC id.
};

} // namespace nodgate::wrap
