#pragma once

#include "core/workspace/folder.h"
#include "core/workspace/listing.h"
#include "core/workspace/store.h"

namespace nodgate::workspace {

/// Writes a listing's files into an empty tree, on every core. libgit2's checkout is several times
/// slower: it looks up attributes on disk for each file.
class Checkout {
public:
    struct Places {
        fs::path root;
        fs::path objects;  ///< The folder that holds the blobs.
        fs::path userTree; ///< Where the content of LFS files may lie.
    };

    /// Line endings follow the listing's attributes and the store's settings.
    Checkout(const Listing& files, const Places& places, const Store& store);

    /// Writes an index by which git knows the files that equal `staged` without reading them.
    /// git takes those in `absent` for unchanged.
    void writeIndex(const fs::path& file, const Listing& staged, const Listing& absent = {}) const;

    /// The pointers of the LFS files that have their content.
    std::vector<std::string> lfsPointers() const;
    /// The paths of those that are pointers still.
    std::vector<std::string> lfsMissing() const;

    struct File {
        const std::string* path;
        Entry entry;
        FileStatus status{};
        std::string lfsPointer;
        bool lfsMissing = false;
    };

private:
    std::vector<File> m_files; ///< In the listing's order.
};

} // namespace nodgate::workspace
