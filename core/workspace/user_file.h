#pragma once

#include "core/workspace/folder.h"

namespace nodgate::workspace {

/// The folder that holds `path` in the tree at `top`, reached through no symlink.
std::optional<Folder> openParent(const fs::path& top, const std::string& path);
std::string lastName(const std::string& path);

/// A regular file and its bytes, or a symlink and its target.
struct UserFile {
    FileStatus status;
    std::string content;
};

/// Follows no symlink, so it never leaves the tree. Where it gives nothing the reason is in errno.
std::optional<UserFile> readUserFile(const fs::path& top, const std::string& path, std::size_t limit);

} // namespace nodgate::workspace
