#pragma once

#include "core/review/trees.h"
#include "core/workspace/store.h"

namespace nodgate::review {

/// What the .gitattributes files of a stored tree say. libgit2 gets them through an index in
/// memory, so it opens nothing in a work tree, and it has no way to run a filter program.
class Attributes {
public:
    Attributes(const Store& store, const Oid& tree);

    /// Whether git would pass the file through a program, as for LFS or encryption.
    bool hasFilter(const std::string& path) const;
    /// A blob as a checkout writes it, by `text`, `eol` and `ident`.
    std::string checkedOut(const std::string& path, const Oid& id) const;

private:
    Repository m_repository;
    Index m_index;
};

} // namespace nodgate::review
