#pragma once

#include "core/base/json.h"

#include <sys/types.h>

namespace nodgate::helper {

/// Starts the agent as the terminal's foreground job. Throws where any step before its first
/// instruction fails, so an agent never runs with less confinement than was asked for.
pid_t startAgent(const Json& launch);

/// Reaps orphans until the agent ends or the daemon's socket closes. Then it kills whatever is
/// left, and returns the agent's shell status.
int superviseAgent(pid_t agent, int daemonSocket);

void killAll();

} // namespace nodgate::helper
