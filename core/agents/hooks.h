#pragma once

#include "core/base/json.h"

#include <map>
#include <optional>

namespace nodgate::agents {

/// What makes an agent call the hook program, or use nodgate's MCP server, in one kind of run.
struct HookSetup {
    /// By absolute path for an isolated run, and else by a name in a folder of the run's own.
    std::map<std::string, std::string> files;
    std::vector<std::string> arguments; ///< They go first.
    std::map<std::string, std::string> environment;
    std::vector<std::string> offWith; ///< Options of the agent's that would switch the hooks off.
    bool asRoot = false;              ///< The agent heeds only files that belong to uid 0.
};

struct Setups {
    std::optional<HookSetup> isolated;
    std::optional<HookSetup> host;
};

/// A profile's `hooks` section: docs/hooks.md.
struct Hooks : Setups {
    Json format; ///< For core/hooks/tool_call.h.
};

} // namespace nodgate::agents
