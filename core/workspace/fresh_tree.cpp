#include "core/workspace/fresh_tree.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workspace/user_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace nodgate::workspace {
namespace {

constexpr int freshFolderFlags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;

void requireWritten(bool worked, const std::string& path) {
    if (!worked) {
        throw systemError("cannot write " + revealed(path));
    }
}

void requirePlainName(std::string_view name, const std::string& path) {
    if (name.empty() || name == "." || name == ".." || equalsIgnoringCase(name, ".git")) {
        throw refused("git does not allow the path " + revealed(path), "Run `git fsck` in the repository.");
    }
}

} // namespace

FreshTree::FreshTree(const fs::path& root) {
    m_open.push_back({"", Fd(::open(root.c_str(), freshFolderFlags))});
    requireWritten(m_open.back().fd.get() >= 0, root);
}

int FreshTree::parentOf(const std::string& path) {
    while (!path.starts_with(m_open.back().prefix)) {
        m_open.pop_back();
    }
    for (;;) {
        const std::size_t start = m_open.back().prefix.size();
        const int parent = m_open.back().fd.get();
        const std::size_t slash = path.find('/', start);
        const std::string name = path.substr(start, slash - start);
        requirePlainName(name, path);
        if (slash == std::string::npos) {
            return parent;
        }
        requireWritten(::mkdirat(parent, name.c_str(), 0777) == 0 || errno == EEXIST, path);
        Fd folder(::openat(parent, name.c_str(), freshFolderFlags));
        requireWritten(folder.get() >= 0, path);
        m_open.push_back({path.substr(0, slash + 1), std::move(folder)});
    }
}

void FreshTree::addFolder(const std::string& path) {
    const int parent = parentOf(path);
    requireWritten(::mkdirat(parent, lastName(path).c_str(), 0777) == 0, path);
}

FileStatus FreshTree::addLink(const std::string& path, const std::string& target) {
    const int parent = parentOf(path);
    const std::string name = lastName(path);
    FileStatus status{};
    requireWritten(::symlinkat(target.c_str(), parent, name.c_str()) == 0 &&
                       ::fstatat(parent, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0,
                   path);
    return status;
}

Fd FreshTree::create(const std::string& path, mode_t permissions) {
    const int parent = parentOf(path);
    Fd file(::openat(parent, lastName(path).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions));
    requireWritten(file.get() >= 0, path);
    return file;
}

FileStatus FreshTree::addFile(const std::string& path, std::string_view content, bool executable) {
    const Fd file = create(path, executable ? 0777 : 0666);
    writeAll(file.get(), content);
    FileStatus status{};
    requireWritten(::fstat(file.get(), &status) == 0, path);
    return status;
}

} // namespace nodgate::workspace
