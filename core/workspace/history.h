#pragma once

#include "core/workspace/patterns.h"
#include "core/workspace/source.h"

#include <map>

namespace nodgate::workspace {

/// What HEAD reaches: no stash, no other branch and nothing unreachable.
struct History {
    OidSet objects;
    std::vector<Oid> shallow;        ///< Commits whose parents are left out.
    std::map<std::string, Oid> tags; ///< Those that name one of its commits.
    bool cut = false;                ///< Older objects are missing, so it holds HEAD alone.
};

/// Nothing where any commit holds a path that `hide` covers.
std::optional<History> readHistory(const Source& source, const Patterns& hide);
/// HEAD alone, with nothing hidden.
History readLastCommit(const Source& source);

} // namespace nodgate::workspace
