#pragma once

#include "core/base/files.h"

#include <vector>

namespace nodgate::workspace {

/// Copies files from the user's tree into a fresh one, with their modes and times. A symlink is
/// copied as a link. Adds warnings.
void copyIn(const fs::path& userTree, const fs::path& root, const std::vector<std::string>& paths,
            std::vector<std::string>& warnings);

} // namespace nodgate::workspace
