#pragma once

#include "core/workspace/lfs.h"
#include "core/workspace/listing.h"
#include "core/workspace/store.h"
#include "core/workspace/walk.h"

namespace nodgate::workspace {

/// Turns a file into the blob that git would store, by the `text`, `eol` and `ident` attributes.
/// libgit2 gets each .gitattributes through an index in memory, so it opens nothing in the work
/// tree, and it has no way to run a filter program.
class Normalizer {
public:
    /// `otherObjects` are folders that may hold earlier versions of files. They are only read.
    explicit Normalizer(const Store& store, const std::vector<fs::path>& otherObjects = {});

    void addAttributes(const std::string& path, const std::string& text);
    /// The blob for a file or symlink that was `before`, if anything; nothing where it is unreadable.
    std::optional<std::string> read(const Found& found, const Entry* before);
    /// The file that git would check out for a blob.
    std::string toWorkTree(const std::string& path, const Oid& id);

private:
    std::string clean(const std::string& path, const std::string& content, const Entry* before);
    void stage(const std::string& path, const Oid& id);

    Repository m_repository;
    LfsFiles m_lfs;
    Index m_index;
    git_odb_backend* m_memory = nullptr; ///< Owned by the repository.
};

git_filemode_t modeOf(const Found& found);

} // namespace nodgate::workspace
