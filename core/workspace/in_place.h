#pragma once

#include "core/workspace/source.h"
#include "core/workspace/store.h"
#include "core/workspace/workspace.h"

namespace nodgate::workspace {

/// Copies the user's ignore rules, attributes and line-ending setting. Snapshots go by these copies,
/// whatever the agent does to the originals.
void copySettings(const Source& source, const Store& store);

/// Copies the user's tree as it stands into the store, but for the folder `state`. Sets `baseTree`
/// and adds warnings.
void recordStart(const Source& source, const Store& store, const fs::path& state, Workspace& workspace);

} // namespace nodgate::workspace
