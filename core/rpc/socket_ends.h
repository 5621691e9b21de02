#pragma once

#include <string>

namespace nodgate::rpc {

/// The addresses of an accepted IPv4 connection, as /proc/net/tcp writes them.
struct SocketEnds {
    std::string from;
    std::string to;

    static SocketEnds of(int socket);
};

} // namespace nodgate::rpc
