#pragma once

#include "core/workspace/checkout.h"
#include "core/workspace/plan.h"

namespace nodgate::workspace {

/// Makes the files at `workspace.root` a linked worktree of the source, detached at its HEAD. Sets
/// `worktree` and `startCommit`. Where it fails, it leaves nothing in the source.
void linkWorktree(const Source& source, const Plan& plan, const Checkout& checkout, const std::string& run,
                  Workspace& workspace);

} // namespace nodgate::workspace
