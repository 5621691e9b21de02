#pragma once

#include "core/workspace/source.h"
#include "core/workspace/store.h"
#include "core/workspace/workspace.h"

namespace nodgate::workspace {

/// Makes a repository at `workspace.root` that shares no file with the source, checks out HEAD less
/// what is hidden, and puts the same tree in the store. Sets `baseTree` and adds warnings.
void makeClone(const Source& source, const Store& store, Workspace& workspace);

} // namespace nodgate::workspace
