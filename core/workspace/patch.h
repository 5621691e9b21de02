#pragma once

#include "core/workspace/store.h"
#include "core/workspace/workspace.h"

namespace nodgate::workspace {

/// The patch from one tree in the store to another. Attributes play no part, so an agent cannot
/// make a text file look binary to whoever reviews it.
Changes compareTrees(const Store& store, const Oid& from, const Oid& to);

} // namespace nodgate::workspace
