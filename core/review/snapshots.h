#pragma once

#include "core/review/agent_repository.h"
#include "core/workspace/snapshot.h"

namespace nodgate::review {

/// Throws for a run outside a repository, which has no store. `action` completes "cannot ...".
void requireStore(const Workspace& workspace, const std::string& action);

/// A snapshot with the agent's commits up to then, so that any tree that was shown can land.
Snapshot recordWork(const Workspace& workspace, const GitFolders& folders, const Store& store);

} // namespace nodgate::review
