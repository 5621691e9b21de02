#pragma once

#include "core/rpc/channel.h"
#include "core/tunnel/tunnel.h"
#include "runtimes/far/enclosure.h"
#include "runtimes/process/child.h"

namespace nodgate::far {

/// The run's terminal and helper on the far machine. To the helper it plays the daemon.
class FarRun {
public:
    explicit FarRun(tunnel::Tunnel& tunnel) : m_tunnel(tunnel) {}

    /// A failure goes back through the tunnel, and ends the run.
    void handle(const Json& message);
    tunnel::End open(const Json& purpose);
    /// Leaves no process that this one has started.
    void killAll();

private:
    void act(const std::string& type, const Json& message);
    tunnel::End openTerminal(const Json& purpose);
    void resize(const Json& size) const;
    void start(const Json& message);
    void hearHelper();
    void passConnection();
    void end();

    tunnel::Tunnel& m_tunnel;
    Fd m_master;
    Fd m_slave;
    Fd m_stdio;
    Enclosure m_enclosure;
    runtime::ErrorCapture m_errors;
    std::optional<runtime::Child> m_command;
    std::optional<rpc::Channel> m_helper;
    std::optional<rpc::Channel> m_gateDoor;
    Fd m_listener;
    std::vector<pid_t> m_frozen;
    bool m_ended = false;
};

} // namespace nodgate::far
