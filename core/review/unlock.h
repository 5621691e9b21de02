#pragma once

#include "core/review/review.h"
#include "core/workspace/folder.h"

namespace nodgate::review {

/// Gives the owner these permissions on a file or folder, never on what a symlink leads to. Returns
/// the earlier mode where it changed it.
std::optional<mode_t> unlock(const Folder& parent, const std::string& name, mode_t permissions);

} // namespace nodgate::review
