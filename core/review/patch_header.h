#pragma once

#include "core/review/trees.h"

#include <optional>

namespace nodgate::review {

/// One section of a patch. A path that is added or deleted stands on both sides.
struct FileChange {
    std::string oldPath;
    std::string newPath;
    std::optional<Entry> before;
    std::optional<Entry> after;
    unsigned similarity = 0;
};

/// Six octal digits; empty for no entry.
std::string modeText(const std::optional<Entry>& entry);

// These write what git writes. libgit2's own headers leave out the tab after a name with a space.

/// From "diff --git" to "index".
std::string sectionHeader(const FileChange& change);
/// The "---" and "+++" lines.
std::string hunkPreamble(const FileChange& change);

} // namespace nodgate::review
