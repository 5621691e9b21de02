#pragma once

#include "core/rpc/channel.h"
#include "core/rpc/socket_ends.h"

#include <unordered_map>

namespace nodgate::proxy {

/// Where the agent's connections come from: a listening socket, or for a remote run a socket over which
/// its bridge passes them, so that this machine has no port that leads to the gate.
class Entrance {
public:
    /// `socket` must not block, and must outlive this.
    void open(int socket);
    /// A connection that does not block; else nothing, with the reason in errno.
    Fd next();
    /// A connection's addresses where the agent is.
    rpc::SocketEnds endsOf(int connection) const;

private:
    int m_socket = -1;
    std::optional<rpc::Channel> m_bridge;
    std::unordered_map<int, rpc::SocketEnds> m_farEnds; ///< By descriptor, so a new one replaces an old.
};

} // namespace nodgate::proxy
