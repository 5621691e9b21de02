#pragma once

#include "core/rpc/channel.h"
#include "core/tunnel/tunnel.h"

#include <deque>

namespace nodgate::bridge {

/// Brings a far agent's connections to the gate. Each is a pair of TCP sockets, since a unix socket could
/// not carry the reset by which the gate shows a reply as cut.
class Chute {
public:
    Chute(tunnel::Tunnel& tunnel, Fd gate);

    /// The tunnel's end of a new connection; nothing where there is no room for one.
    Fd pass(const Json& ends);

private:
    std::pair<Fd, Fd> connectedPair() const;
    void deliver();

    rpc::Channel m_gate;
    Fd m_listener; ///< Whoever else connects to it is dropped.
    std::deque<std::pair<Fd, Json>> m_waiting;
};

} // namespace nodgate::bridge
