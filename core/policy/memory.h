#pragma once

#include "core/inspect/trail.h"
#include "core/mcp/session.h"

namespace nodgate::policy {

/// What decide() remembers from one action to the next. Keep one for a run, on one thread.
struct Memory {
    inspect::Trail trail;
    inspect::Cleared cleared;
    /// By server name or host. decide() adds the missing ones; add one first to give it stored pins.
    std::map<std::string, std::shared_ptr<mcp::Session>> sessions;
};

} // namespace nodgate::policy
