#pragma once

#include "core/base/fd.h"

#include <cstdint>

// A run's sandbox, as its owner reaches it from outside. Each function knows the run by one of its sockets.
namespace nodgate::browser {

/// Moves this process, which must have one thread, into the run's network.
void joinNetworkOf(int socket);
/// Listens on the run's loopback, and stays outside.
Fd listenBeside(int socket, std::uint16_t port);
/// The top of the run's file system. Call it before anything of the agent's runs.
Fd rootBeside(int socket);

} // namespace nodgate::browser
