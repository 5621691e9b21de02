#pragma once

#include "runtimes/confine/worker.h"

/// What a confined worker needs of the system in order to reach a server.
namespace nodgate::dialing {

/// The network, and for reading only what name lookups and certificate checks need.
confine::WorkerAccess neededAccess();

/// Access is granted to files, not to names, so a /etc/resolv.conf that is replaced becomes
/// unreadable, and the C library would go on with no name servers. This has it keep those it knows.
void keepResolverSettings();

} // namespace nodgate::dialing
