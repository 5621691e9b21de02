#pragma once

#include "core/base/fd.h"
#include "core/base/json.h"
#include "runtimes/helper/watch.h"

#include <sys/types.h>

#include <optional>

namespace nodgate::helper {

/// Makes descriptor 0 the terminal of a new session, and blocks every signal.
void takeTerminal();

/// Starts the agent as the terminal's foreground job. Throws where any step before its first
/// instruction fails, so an agent never runs with less confinement than was asked for.
/// `stdio`, where set, becomes its standard input and output. An agent whose own start the gate
/// holds counts as started.
pid_t startAgent(const Json& launch, Fd stdio, Watch& watch);

/// Reaps orphans until the agent ends, and returns its shell status; nothing where the daemon's
/// socket closes or the warden ends first.
std::optional<int> superviseAgent(pid_t agent, int daemonSocket);

void killAll();

} // namespace nodgate::helper
