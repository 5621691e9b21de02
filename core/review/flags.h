#pragma once

#include "core/review/patch_header.h"

namespace nodgate::review {

/// A changed file with its content. After a rename, `before` is what stood at the old path.
struct FileContents {
    const FileChange& change;
    std::string_view before;
    std::string_view after;
};

/// Why the file will later run on the host, if it will. `tree` holds it.
std::vector<Flag> executionFlags(const FileContents& file, const ObjectReader& read, const Oid& tree);

} // namespace nodgate::review
