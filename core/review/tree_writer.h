#pragma once

#include "core/review/trees.h"
#include "core/workspace/folder.h"

namespace nodgate::review {

/// Changes files in an agent's tree, one name at a time and through no symlink. Folders that the
/// agent locked are opened for the writer's lifetime.
class TreeWriter {
public:
    explicit TreeWriter(const fs::path& root);
    TreeWriter(const TreeWriter&) = delete;
    TreeWriter& operator=(const TreeWriter&) = delete;
    ~TreeWriter();

    /// Nothing where the path, or a folder on the way to it, is missing or no folder.
    std::optional<Folder> folder(const fs::path& path, bool make = false);
    void makeReadable(const fs::path& path);
    /// Removes the file, and the folders that this leaves empty, but for `kept`.
    void erase(const fs::path& path, const fs::path& kept);
    /// Replaces a file in one step. A folder in its place must hold nothing but folders.
    void write(const fs::path& path, git_filemode_t mode, const std::string& content);

private:
    void open(const Folder& parent, const fs::path& path);
    void clearFolder(const fs::path& path);

    Folder m_top;
    std::map<fs::path, mode_t> m_locked;
};

} // namespace nodgate::review
