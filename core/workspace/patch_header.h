#pragma once

#include "core/workspace/listing.h"

#include <optional>

namespace nodgate::workspace {

/// One section of a patch. A path that is added or deleted stands on both sides.
struct FileChange {
    std::string oldPath;
    std::string newPath;
    std::optional<Entry> before;
    std::optional<Entry> after;
    unsigned similarity = 0;
};

// These write what git writes. libgit2's own headers leave out the tab after a name with a space.

/// From "diff --git" to "index".
std::string sectionHeader(const FileChange& change);
/// The "---" and "+++" lines.
std::string hunkPreamble(const FileChange& change);

} // namespace nodgate::workspace
