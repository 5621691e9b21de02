#pragma once

#include "core/workspace/folder.h"

namespace nodgate::workspace {

/// Makes files in a tree that no agent has seen yet. A repository's own trees are not trusted
/// either: it replaces nothing, follows no symlink and refuses the names ".git" and "..".
/// It is quickest given paths in order. One thread uses one of these.
class FreshTree {
public:
    explicit FreshTree(const fs::path& root);

    void addFolder(const std::string& path);
    FileStatus addLink(const std::string& path, const std::string& target);
    FileStatus addFile(const std::string& path, std::string_view content, bool executable);
    /// An empty file to write to.
    Fd create(const std::string& path, mode_t permissions);

private:
    /// Opens the folder that holds `path`, making it if need be.
    int parentOf(const std::string& path);

    struct OpenFolder {
        std::string prefix;
        Fd fd;
    };
    std::vector<OpenFolder> m_open; ///< From the top down.
};

} // namespace nodgate::workspace
