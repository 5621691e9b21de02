#pragma once

#include "core/workspace/folder.h"
#include "core/workspace/patterns.h"

namespace nodgate::workspace {

/// Something that a walk has come to.
struct Found {
    const Folder& folder;
    const std::string& name;
    std::string path; ///< From the top of the tree.
    FileStatus status;
    bool ignored;
    std::uint64_t attributes; ///< Changes when a .gitattributes that applies here does.

    bool isFolder() const { return S_ISDIR(status.st_mode); }
    bool isLink() const { return S_ISLNK(status.st_mode); }
    std::size_t size() const { return static_cast<std::size_t>(status.st_size); }
    /// The path, with a slash after a folder's.
    std::string label() const { return isFolder() ? path + '/' : path; }
};

class Visitor {
public:
    virtual ~Visitor() = default;

    /// Whether to enter this folder, or visit this file or symlink.
    virtual bool wants(const Found& found) = 0;
    /// Comes before the files that it applies to.
    virtual void attributes(const std::string& path, const std::string& text) = 0;
    /// Returns false, with the reason in errno, where it cannot read it.
    virtual bool visit(const Found& found) = 0;
    /// `reason` completes "Left out because ...".
    virtual void skipped(const std::string& path, const std::string& reason) = 0;
};

/// Walks a work tree as plain files. Any .git is passed over, so a nested repository is a folder
/// like any other. `ignore` applies where no .gitignore decides.
void walk(const Folder& top, const Patterns& ignore, Visitor& visitor);

} // namespace nodgate::workspace
