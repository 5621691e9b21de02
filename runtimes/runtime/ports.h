#pragma once

#include "runtimes/runtime/runtime.h"

namespace nodgate::runtime {

/// A published port that the host listens on.
struct Listener {
    Port port; ///< With the host's port as it was picked.
    Fd socket;
};

/// Listens on 127.0.0.1 alone. Throws where a port is taken.
std::vector<Listener> listenOn(const std::vector<Port>& ports);

/// Throws where the ports cannot be published. A run without a network of its own listens on the
/// host already, so there a port can only keep its number.
void checkPorts(std::vector<Port>& ports, bool ownNetwork);

} // namespace nodgate::runtime
