#pragma once

#include "core/model/url.h"

namespace nodgate {

/// Whether its name alone says that the server is on this machine.
inline bool isLoopback(const Endpoint& server) {
    return server.host == "localhost" || server.host == "::1" ||
           (server.host.starts_with("127.") && IpAddress::parse(server.host));
}

} // namespace nodgate
