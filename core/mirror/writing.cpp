#include "core/mirror/writing.h"

#include "core/mirror/source.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>

namespace nodgate::mirror {
namespace {

std::string scratchName() {
    static std::atomic<unsigned> count;
    // Other sessions may write the same folder, and from other namespaces of processes.
    return ".nodgate-" + std::to_string(::getpid()) + '-' + std::to_string(clockNs()) + '-' +
           std::to_string(++count);
}

std::array<timespec, 2> timesOf(std::int64_t mtimeNs) {
    return {{{0, UTIME_OMIT}, {mtimeNs / 1'000'000'000, mtimeNs % 1'000'000'000}}};
}

/// Of a file that was just given the time `mtimeNs`. Any later write moves that, unless it is the present.
Entry writtenEntry(const struct stat& status, std::int64_t mtimeNs) {
    const std::int64_t now = clockNs();
    Entry entry = entryOf(status, now);
    entry.racy = entry.mtimeNs != mtimeNs || withinTick(mtimeNs, now, status);
    return entry;
}

bool nameFile(const Fd& file, int folder, const std::string& name) {
    const std::string self = "/proc/self/fd/" + std::to_string(file.get());
    return ::linkat(AT_FDCWD, self.c_str(), folder, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

Fd namelessFile(int folder) {
    return Fd(::openat(folder, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
}

/// Some file systems lack such files, and some machines the /proc that names them.
bool hasNamelessFiles(int folder) {
    const Fd file = namelessFile(folder);
    const std::string name = scratchName();
    return file && nameFile(file, folder, name) && ::unlinkat(folder, name.c_str(), 0) == 0;
}

/// Like Tree::place(), in a folder that its owner may change.
Tree::Place writablePlace(Tree& tree, const std::string& path, bool makeFolders) {
    Tree::Place at = tree.place(path, makeFolders);
    struct stat status {};
    if (at.folder >= 0 && !tree.lone() && ::fstat(at.folder, &status) == 0 &&
        (status.st_mode & S_IWUSR) == 0) {
        std::ignore = ::fchmodat(at.folder, ".", (status.st_mode & 07777) | S_IWUSR, 0);
    }
    return at;
}

bool removeAll(int folder, const std::string& name, std::size_t depth) {
    if (::unlinkat(folder, name.c_str(), 0) == 0 || errno == ENOENT) {
        return true;
    }
    const Fd inner(::openat(folder, name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (!inner || depth > maxDepth) {
        return false;
    }
    ::fchmod(inner.get(), 0700);
    for (const std::string& each : namesIn(inner).value_or(std::vector<std::string>())) {
        removeAll(inner.get(), each, depth + 1);
    }
    return ::unlinkat(folder, name.c_str(), AT_REMOVEDIR) == 0;
}

} // namespace

Arrival::Scratch::~Scratch() {
    if (!name.empty()) {
        ::unlinkat(folder.get(), name.c_str(), 0);
    }
}

Arrival::Arrival(Tree& tree, std::string path, const Entry& entry, Wire& wire, bool makeFolders, bool inPlace)
    : m_tree(tree), m_path(std::move(path)), m_inPlace(inPlace), m_version{entry} {
    if (!entry.hasContent() || (tree.lone() && entry.kind != Kind::File)) {
        throw malformed("content of the wrong kind");
    }
    begin(makeFolders);
    const bool inMemory = m_inPlace || entry.kind == Kind::Link;
    m_version.entry.size = 0;
    for (std::string piece = wire.text(pieceBytes); !piece.empty(); piece = wire.text(pieceBytes)) {
        m_version.entry.size += piece.size();
        if (m_version.entry.size > entry.size) {
            throw malformed("more of a file than it had announced");
        }
        if (inMemory) {
            m_content += piece;
        } else if (m_file) {
            try {
                writeAll(m_file.get(), piece);
            } catch (const Error&) {
                throw systemError("cannot write " + tree.show(m_path));
            }
        }
    }
    if (entry.kind == Kind::Link && (m_content.empty() || m_content.find('\0') != std::string::npos)) {
        throw malformed("a symlink that leads nowhere");
    }
    m_version.digest = wire.text(digestBytes);
    m_version.entry.racy = wire.number(1) != 0;
    m_version.entry.stamp = m_version.entry.proof();
}

void Arrival::begin(bool makeFolders) {
    const int folder = writablePlace(m_tree, m_path, makeFolders).folder;
    if (folder < 0) {
        return;
    }
    m_scratch.folder.reset(::fcntl(folder, F_DUPFD_CLOEXEC, 0));
    if (!m_scratch.folder) {
        throw systemError("cannot write " + m_tree.show(m_path));
    }
    if (m_inPlace || m_version.entry.kind == Kind::Link) {
        return;
    }
    if (!m_tree.namelessFiles) {
        m_tree.namelessFiles = hasNamelessFiles(folder);
    }
    m_file = *m_tree.namelessFiles ? namelessFile(folder) : Fd();
    if (!m_file) {
        const std::string name = scratchName();
        m_file.reset(::openat(folder, name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
        if (m_file) {
            m_scratch.name = name;
        } else if (errno == ENOENT) {
            m_scratch.folder.reset();
        } else {
            throw systemError("cannot write " + m_tree.show(m_path));
        }
    }
}

void Arrival::overwrite(const std::string& name) {
    m_file.reset(
        ::openat(m_scratch.folder.get(), name.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    if (!m_file || ::ftruncate(m_file.get(), static_cast<off_t>(m_content.size())) != 0) {
        throw systemError("cannot write " + m_tree.show(m_path));
    }
    writeAll(m_file.get(), m_content);
}

bool Arrival::takeName(const std::string& name, Replace replace) {
    const int folder = m_scratch.folder.get();
    if (m_scratch.name.empty()) {
        if (m_file && nameFile(m_file, folder, name)) {
            return true;
        }
        const std::string scratch = scratchName();
        if (m_file ? nameFile(m_file, folder, scratch)
                   : ::symlinkat(m_content.c_str(), folder, scratch.c_str()) == 0) {
            m_scratch.name = scratch;
        }
    }
    const auto rename = [&] { return ::renameat(folder, m_scratch.name.c_str(), folder, name.c_str()) == 0; };
    bool named = !m_scratch.name.empty() && rename();
    if (!named && errno == EISDIR) {
        m_tree.forgetPlace();
        if (replace == Replace::Anything && !m_tree.lone()
                ? !removeAll(folder, name, 0)
                : ::unlinkat(folder, name.c_str(), AT_REMOVEDIR) != 0) {
            return false;
        }
        named = rename();
    }
    if (named) {
        m_scratch.name.clear();
    } else if (errno != ENOENT) {
        throw systemError("cannot write " + m_tree.show(m_path));
    }
    return named;
}

std::optional<Entry> Arrival::commit(Replace replace) {
    if (!m_scratch.folder) {
        return std::nullopt;
    }
    const Entry& entry = m_version.entry;
    const std::string name = m_tree.place(m_path).name;
    if (entry.kind == Kind::Link) {
        return takeName(name, replace) ? std::optional(setTime(m_tree, m_path, entry.mtimeNs)) : std::nullopt;
    }
    if (m_inPlace) {
        overwrite(name);
    }
    if ((::fchmod(m_file.get(), entry.mode) != 0 ||
         ::futimens(m_file.get(), timesOf(entry.mtimeNs).data()) != 0) &&
        !m_inPlace) {
        throw systemError("cannot set the mode and time of " + m_tree.show(m_path));
    }
    // A program that is open for writing cannot be started, and another run may be about to start this one.
    if (const std::string self = "/proc/self/fd/" + std::to_string(m_file.get()); (entry.mode & 0111) != 0) {
        if (Fd reading(::open(self.c_str(), O_RDONLY | O_CLOEXEC)); reading) {
            m_file = std::move(reading);
        }
    }
    struct stat status {};
    if ((!m_inPlace && !takeName(name, replace)) || ::fstat(m_file.get(), &status) != 0) {
        return std::nullopt;
    }
    return writtenEntry(status, entry.mtimeNs);
}

bool makeFolder(Tree& tree, const std::string& path, unsigned mode, bool makeFolders) {
    const Tree::Place at = writablePlace(tree, path, makeFolders);
    if (at.folder < 0 || tree.lone()) {
        return false;
    }
    ::unlinkat(at.folder, at.name.c_str(), 0); // It leaves a folder alone.
    if (::mkdirat(at.folder, at.name.c_str(), 0700) != 0 && errno != EEXIST && errno != ENOENT) {
        throw systemError("cannot make " + tree.show(path));
    }
    const Fd folder(::openat(at.folder, at.name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (folder) {
        ::fchmod(folder.get(), mode); // One that was there may be another user's.
    }
    return static_cast<bool>(folder);
}

bool removeEntry(Tree& tree, const std::string& path) {
    const Tree::Place at = writablePlace(tree, path, false);
    if (at.folder < 0 || ::unlinkat(at.folder, at.name.c_str(), 0) == 0 || errno == ENOENT ||
        (errno == EISDIR && ::unlinkat(at.folder, at.name.c_str(), AT_REMOVEDIR) == 0)) {
        return true;
    }
    if (errno != ENOTEMPTY && errno != EEXIST && errno != EBUSY && errno != ENOENT) {
        throw systemError("cannot delete " + tree.show(path));
    }
    return false;
}

Entry setTime(Tree& tree, const std::string& path, std::int64_t mtimeNs) {
    const Tree::Place at = tree.place(path);
    ::utimensat(at.folder, at.name.c_str(), timesOf(mtimeNs).data(), AT_SYMLINK_NOFOLLOW);
    struct stat status {};
    const bool there = ::fstatat(at.folder, at.name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0;
    return there ? writtenEntry(status, mtimeNs) : Entry();
}

} // namespace nodgate::mirror
