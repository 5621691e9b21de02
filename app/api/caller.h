#pragma once

#include <sys/types.h>

namespace nodgate::api {

/// A process that holds the other end of a loopback connection; 0 where none can be seen.
pid_t callerOf(int socket);

} // namespace nodgate::api
