#pragma once

#include "core/workspace/folder.h"
#include "core/workspace/listing.h"

namespace nodgate::workspace {

/// The entries of the index in a .git folder, as far as they are well formed. The file may be an
/// agent's, so it is read as plain bytes: libgit2 would open it by path, and trust it.
/// Modes tell only whether an entry is a regular file.
Listing readIndex(const Folder& gitFolder);

} // namespace nodgate::workspace
