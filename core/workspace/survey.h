#pragma once

#include "core/workspace/source.h"
#include "core/workspace/workspace.h"

#include <set>

namespace nodgate::workspace {

/// The user's files as they lie on disk, tracked or not.
struct Survey {
    std::vector<std::string> hidden; ///< What `hide` covers.
    std::vector<std::string> listed; ///< Of the rest, what `copy` covers; in place, everything.
    std::set<std::string> ignoredFolders;
    std::vector<std::string> warnings;
};

/// Ignored folders of dependencies, such as node_modules, are entered only for a pattern that names them.
Survey surveyTree(const Request& request, const Source& source);

} // namespace nodgate::workspace
