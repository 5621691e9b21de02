#pragma once

#include "core/workspace/store.h"
#include "core/workspace/workspace.h"

namespace nodgate::workspace {

struct Snapshot {
    Oid tree;
    std::vector<std::string> warnings;
};

/// Stores the work tree as it stands. It takes no lock: the agent may be writing, and other
/// snapshots may be under way.
Snapshot takeSnapshot(const Workspace& workspace, const Store& store);

} // namespace nodgate::workspace
