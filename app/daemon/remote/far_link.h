#pragma once

#include "app/daemon/remote/provider_call.h"

namespace nodgate::server {

/// The way to a run's keeper: the bridge, and a provider's `exec` that is started again whenever it is lost.
/// What is sent meanwhile waits. No handler may destroy the link.
class FarLink {
public:
    struct Handlers {
        std::function<void(const rpc::Message&)> message;
        /// It is up, for the first time or again; or else lost, for this cause.
        std::function<void(bool up, const std::string& cause)> changed;
        /// It has never come up, or never will again. Nothing follows.
        std::function<void(const Error&)> broken;
    };

    /// Starts a new keeper, which may touch `folders`. The lease and the environment must outlive this.
    FarLink(const Lease& lease, const runtime::Environment& environment, const std::vector<Mirrored>& folders,
            Handlers handlers);

    bool up() const { return m_up; }
    bool machineGone() const { return m_machineGone; }
    void send(std::string_view type, Json members = Json::object());
    /// Gives the bridge a copy of the descriptor.
    void hand(const char* kind, int descriptor, Json members = Json::object());
    /// For a Mirror. Throws while the link is down.
    Fd openFiles();
    /// Tries now, where it waits to try again.
    void hurry();
    /// Ends the keeper and what it has started. It calls back once that is done, or cannot be.
    void leave(loop::Callback done);

private:
    void connect();
    void hear(const rpc::Message& message);
    void execEnded(const Failure& failure, int status);
    void settleLoss();
    void giveUp(const Error& error);
    void left();

    const Lease& m_lease;
    const runtime::Environment& m_environment;
    Handlers m_handlers;
    std::optional<rpc::Channel> m_hatch;
    std::optional<loop::Worker> m_bridge;
    std::optional<ProviderCall> m_exec;
    Failure m_lastFailure;
    bool m_up = false;
    bool m_wasUp = false;
    bool m_bridged = false; ///< The bridge has a connection, up or not.
    bool m_over = false;
    bool m_machineGone = false;
    int m_attempts = 0;
    loop::Callback m_left;
    loop::Timer m_retry;
    loop::Timer m_patience;
};

} // namespace nodgate::server
