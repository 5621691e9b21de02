#include "core/review/tree_writer.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/review/unlock.h"

#include <fcntl.h>
#include <unistd.h>

namespace nodgate::review {
namespace {

Error cannotRestore(const fs::path& path) {
    return systemError("cannot restore " + revealed(path.string()));
}

/// A file that only its owner could read stays so.
mode_t withExecution(mode_t permissions, bool executable) {
    const mode_t plain = permissions & DEFFILEMODE;
    return executable ? plain | S_IXUSR | (plain & (S_IRGRP | S_IROTH)) >> 2 : plain;
}

bool writeDraft(const Folder& folder, const std::string& name, git_filemode_t mode,
                const std::string& content, const std::optional<FileStatus>& old) {
    if (mode == GIT_FILEMODE_LINK) {
        return ::symlinkat(content.c_str(), folder.fd(), name.c_str()) == 0;
    }
    const bool executable = mode == GIT_FILEMODE_BLOB_EXECUTABLE;
    const Fd file(::openat(folder.fd(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                           withExecution(DEFFILEMODE, executable)));
    if (!file || (old && S_ISREG(old->st_mode) &&
                  ::fchmod(file.get(), withExecution(old->st_mode, executable)) != 0)) {
        return false;
    }
    writeAll(file.get(), content);
    return true;
}

} // namespace

TreeWriter::TreeWriter(const fs::path& root) : m_top(Folder::openTop(root)) {
    if (const std::optional<mode_t> mode = unlock(m_top, ".", S_IRWXU)) {
        m_locked[""] = *mode;
    }
}

TreeWriter::~TreeWriter() {
    const std::map<fs::path, mode_t> locked = m_locked;
    for (auto item = locked.rbegin(); item != locked.rend(); ++item) {
        if (const std::optional<Folder> opened = folder(item->first)) {
            ::fchmod(opened->fd(), item->second);
        }
    }
}

void TreeWriter::open(const Folder& parent, const fs::path& path) {
    const std::optional<FileStatus> status = parent.status(path.filename());
    if (status && S_ISDIR(status->st_mode)) {
        if (const std::optional<mode_t> mode = unlock(parent, path.filename(), S_IRWXU)) {
            m_locked.emplace(path, *mode);
        }
    }
}

std::optional<Folder> TreeWriter::folder(const fs::path& path, bool make) {
    std::optional<Folder> current = m_top.open(".");
    fs::path reached;
    for (auto name = path.begin(); current && name != path.end(); ++name) {
        open(*current, reached /= *name);
        std::optional<Folder> inner = current->open(*name);
        if (!inner && make) {
            ::unlinkat(current->fd(), name->c_str(), 0); // A FIFO or a socket.
            ::mkdirat(current->fd(), name->c_str(), ACCESSPERMS);
            inner = current->open(*name);
        }
        current = std::move(inner);
    }
    if (!current && make) {
        throw cannotRestore(reached);
    }
    return current;
}

void TreeWriter::makeReadable(const fs::path& path) {
    if (const std::optional<Folder> parent = folder(path.parent_path()); parent && !folder(path)) {
        unlock(*parent, path.filename(), S_IRUSR);
    }
    // What stayed unreadable would look to the next snapshot as it did at the start.
    for (auto& [locked, mode] : m_locked) {
        mode |= S_IRUSR | S_IXUSR;
    }
}

void TreeWriter::erase(const fs::path& path, const fs::path& kept) {
    const std::optional<Folder> parent = folder(path.parent_path());
    if (parent && ::unlinkat(parent->fd(), path.filename().c_str(), 0) != 0 && errno != ENOENT &&
        errno != EISDIR) {
        throw cannotRestore(path);
    }
    for (fs::path rest = path; !rest.empty() && rest != kept; rest = rest.parent_path()) {
        const std::optional<Folder> above = folder(rest.parent_path());
        if (above && ::unlinkat(above->fd(), rest.filename().c_str(), AT_REMOVEDIR) != 0 && errno != ENOENT) {
            return;
        }
    }
}

void TreeWriter::clearFolder(const fs::path& path) {
    const std::optional<Folder> inner = folder(path);
    for (const std::string& name : inner ? inner->names() : std::vector<std::string>()) {
        if (::unlinkat(inner->fd(), name.c_str(), 0) != 0) {
            clearFolder(path / name);
        }
    }
    if (::unlinkat(folder(path.parent_path(), true)->fd(), path.filename().c_str(), AT_REMOVEDIR) != 0) {
        throw cannotRestore(path);
    }
}

void TreeWriter::write(const fs::path& path, git_filemode_t mode, const std::string& content) {
    if (mode == GIT_FILEMODE_COMMIT) {
        folder(path, true);
        return;
    }
    const Folder parent = *folder(path.parent_path(), true);
    const std::optional<FileStatus> old = parent.status(path.filename());
    if (old && S_ISDIR(old->st_mode)) {
        clearFolder(path);
    }
    // Never into the old file, which may be a hard link to one outside the tree.
    const std::string draft = ".nodgate-" + randomHex(8);
    try {
        if (!writeDraft(parent, draft, mode, content, old) ||
            ::renameat(parent.fd(), draft.c_str(), parent.fd(), path.filename().c_str()) != 0) {
            throw cannotRestore(path);
        }
    } catch (const Error&) {
        ::unlinkat(parent.fd(), draft.c_str(), 0);
        throw;
    }
}

} // namespace nodgate::review
