#pragma once

#include "core/base/files.h"

#include <vector>

namespace nodgate::workspace {

/// What one of an agent's own settings files tells it not to read.
struct DenyList {
    std::string file;
    std::vector<std::string> patterns; ///< As for `hide`: from the top of the tree.
};

/// Reads those at `top` and in its folder `subdirectory`. A malformed file adds a warning.
std::vector<DenyList> readDenyLists(const fs::path& top, const fs::path& subdirectory,
                                    std::vector<std::string>& warnings);

} // namespace nodgate::workspace
