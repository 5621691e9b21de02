#pragma once

#include "core/base/json.h"

namespace nodgate::far {

/// How the helper starts on this machine, and what confines the agent. It is made here, since only here is
/// it known what the machine has.
struct Enclosure {
    std::vector<std::string> command;
    Json landlock;
    bool sandboxed = false; ///< The command takes the seccomp filter on descriptor 4.

    /// Reads the daemon's `start`. Throws where a shared machine cannot hold a sandbox.
    static Enclosure from(const Json& start);
    /// The daemon's `launch`, completed for this machine.
    Json completed(Json launch) const;
};

} // namespace nodgate::far
