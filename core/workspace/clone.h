#pragma once

#include "core/workspace/plan.h"

namespace nodgate::workspace {

/// Makes a repository at `workspace.root` that shares no file with the source, all but its files
/// and index. The store must hold the plan's blobs. Sets `startCommit` and adds warnings.
void makeClone(const Source& source, const Plan& plan, const fs::path& storeObjects, Workspace& workspace);

/// The same at `root` for a submodule, with its one commit.
void cloneSubmodule(const Submodule& submodule, const fs::path& root);

/// Adds the blobs of `files` to `blobs`.
void collectBlobs(const Listing& files, OidSet& blobs);

} // namespace nodgate::workspace
