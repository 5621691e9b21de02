#pragma once

#include "core/review/patch_header.h"
#include "core/workspace/store.h"

namespace nodgate::review {

/// What differs between two trees in the store, with renames, by new path. A file that became a
/// symlink, or the reverse, is a deletion and then an addition.
std::vector<FileChange> listChanges(const Store& store, const Oid& from, const Oid& to);
/// How many files compareTrees() lists. Past its limit, a rename counts as two.
std::size_t countChanges(const Store& store, const Oid& from, const Oid& to);

/// The patch from one tree in the store to another, with `prefix` before each path. Attributes play
/// no part, so an agent cannot make a text file look binary to whoever reviews it.
Changes compareTrees(const Store& store, const Oid& from, const Oid& to, const std::string& prefix);

} // namespace nodgate::review
