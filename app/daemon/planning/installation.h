#pragma once

#include "core/agents/profile.h"
#include "runtimes/process/child.h"

namespace nodgate::server {

struct Installation {
    fs::path program;
    /// What must come along into a sandbox: Node.js with npm, and the program's own companions.
    std::vector<fs::path> toolchain;
};

/// Finds the agent on PATH, or where a package manager put it. Throws, with the remedy, where it is
/// missing or no Node.js is new enough for it.
/// With `spareNode`, Node.js comes along even where the agent itself does not need it.
Installation locateAgent(const agents::Profile& profile, const runtime::Environment& environment,
                         bool spareNode = true);

/// The program that a command's first word names: absolute, or relative to the workspace.
fs::path locateCommand(const std::string& word, const runtime::Environment& environment);

} // namespace nodgate::server
