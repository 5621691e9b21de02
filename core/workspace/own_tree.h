#pragma once

#include "core/workspace/plan.h"

namespace nodgate::workspace {

/// Makes the clone or linked worktree at `workspace.root` and puts its trees in the store. Fills in
/// the rest of `workspace`, and returns what the tree holds.
Plan makeOwnTree(const Request& request, const Source& source, const std::vector<ChangedPath>& changed,
                 const Store& store, Workspace& workspace);

} // namespace nodgate::workspace
