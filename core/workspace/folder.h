#pragma once

#include "core/base/fd.h"
#include "core/base/files.h"

#include <sys/stat.h>

#include <optional>
#include <vector>

namespace nodgate::workspace {

using FileStatus = struct stat;

/// A folder in a tree that an agent may be rearranging. Each call takes one name, never a path, and
/// follows no symlink, so none leaves the tree; and none waits on a FIFO. A call that gives nothing
/// leaves the reason in errno.
class Folder {
public:
    /// Throws where the top of the tree is gone or has become a symlink.
    static Folder openTop(const fs::path& path);

    std::optional<Folder> open(const std::string& name) const;
    std::vector<std::string> names() const;
    std::optional<FileStatus> status(const std::string& name) const;
    /// Open for reading; it may be a file of any kind but a symlink.
    Fd openFile(const std::string& name) const;
    /// A regular file's bytes. One that grows meanwhile is read to the size it had when opened.
    std::optional<std::string> read(const std::string& name, std::size_t limit) const;
    std::optional<std::string> readLink(const std::string& name) const;
    int fd() const { return m_fd.get(); }

private:
    explicit Folder(Fd fd) : m_fd(std::move(fd)) {}

    Fd m_fd;
};

} // namespace nodgate::workspace
