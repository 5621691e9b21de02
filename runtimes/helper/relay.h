#pragma once

#include "core/base/fd.h"

#include <cstdint>
#include <vector>

namespace nodgate::helper {

struct Published {
    Fd listener; ///< On the host's loopback.
    std::uint16_t inside;
};

/// Starts a process that joins each connection to a listener with a new one to the run's loopback.
///
/// These sockets belong to the host's network, and whoever holds one could connect it anew to any
/// address. So they stay in a process that the agent cannot trace, and that only copies bytes.
void startRelay(std::vector<Published> ports, int daemonSocket);

} // namespace nodgate::helper
