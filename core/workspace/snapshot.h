#pragma once

#include "core/workspace/store.h"
#include "core/workspace/workspace.h"

namespace nodgate::workspace {

struct Snapshot {
    Oid tree;
    std::vector<std::string> warnings;
    std::vector<std::string> skipped; ///< Paths that it could not take, and has as they were at the start.
};

/// Stores the work tree as it stands. It takes no lock: the agent may be writing, and other
/// snapshots may be under way. `gitFolder` holds the agent's index, where that is not the tree's .git.
Snapshot takeSnapshot(const Workspace& workspace, const Store& store, const fs::path& gitFolder);

} // namespace nodgate::workspace
