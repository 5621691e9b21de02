#include "core/mirror/tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace nodgate::mirror {
namespace {

constexpr std::int64_t secondNs = 1'000'000'000;
constexpr int folderFlags = O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;

std::int64_t inNs(const timespec& time) {
    return std::clamp<std::int64_t>(time.tv_sec, 0, (INT64_MAX / secondNs) - 1) * secondNs + time.tv_nsec;
}

/// The name has gone, or is now something else.
bool movedAway() {
    return errno == ENOENT || errno == ENOTDIR || errno == ELOOP || errno == ESTALE;
}

} // namespace

std::int64_t clockNs() {
    timespec now{};
    ::clock_gettime(CLOCK_REALTIME, &now);
    return inNs(now);
}

bool withinTick(std::int64_t ns, std::int64_t seenNs, const struct stat& status) {
    // The kernel's clock for files ticks every 10 ms at worst, but some file systems keep whole seconds.
    return ns > seenNs - (status.st_ctim.tv_nsec == 0 ? 3 * secondNs : secondNs / 20);
}

Entry entryOf(const struct stat& status, std::int64_t seenNs) {
    if (S_ISDIR(status.st_mode)) {
        return {.kind = Kind::Folder, .mode = (status.st_mode & 0777) | 0700};
    }
    const bool link = S_ISLNK(status.st_mode);
    if (!link && !S_ISREG(status.st_mode)) {
        return {};
    }
    const std::array<std::int64_t, 4> parts{static_cast<std::int64_t>(status.st_ino), status.st_size,
                                            inNs(status.st_mtim), inNs(status.st_ctim)};
    return {.kind = link ? Kind::Link : Kind::File,
            .mode = link ? 0 : (status.st_mode & 0777) | 0400,
            .size = static_cast<std::uint64_t>(status.st_size),
            .mtimeNs = inNs(status.st_mtim),
            .stamp = shortHash(parts.data(), sizeof parts) | 1,
            .racy = withinTick(inNs(status.st_ctim), seenNs, status)};
}

Fd openBelow(int top, const std::string& relative, bool create) {
    const open_how how{.flags = O_PATH | O_DIRECTORY | O_CLOEXEC,
                       .resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS};
    Fd folder(static_cast<int>(
        ::syscall(SYS_openat2, top, relative.empty() ? "." : relative.c_str(), &how, sizeof how)));
    if (folder) {
        return folder;
    }
    // One name at a time, which also serves where the kernel lacks openat2().
    folder.reset(::openat(top, ".", O_PATH | folderFlags));
    for (const fs::path& name : fs::path(relative)) {
        if (!folder) {
            break;
        }
        Fd next(::openat(folder.get(), name.c_str(), O_PATH | folderFlags));
        if (!next && errno == ENOENT && create &&
            (::mkdirat(folder.get(), name.c_str(), 0755) == 0 || errno == EEXIST)) {
            next.reset(::openat(folder.get(), name.c_str(), O_PATH | folderFlags));
        }
        folder = std::move(next);
    }
    return folder;
}

std::optional<std::vector<std::string>> namesIn(const Fd& folder) {
    std::vector<std::string> names;
    alignas(dirent64) std::array<char, 32768> buffer; // Filled by getdents64().
    for (;;) {
        const ssize_t size = ::getdents64(folder.get(), buffer.data(), buffer.size());
        if (size <= 0) {
            return size == 0 || movedAway() ? std::optional(std::move(names)) : std::nullopt;
        }
        for (ssize_t at = 0; at < size;) {
            const auto* record = reinterpret_cast<const dirent64*>(buffer.data() + at);
            if (const std::string_view name = record->d_name; name != "." && name != "..") {
                names.emplace_back(name);
            }
            at += record->d_reclen;
        }
    }
}

Tree::Tree(Fd top, fs::path shown, bool lone, std::set<std::string> excluded)
    : m_top(std::move(top)), m_shown(std::move(shown)), m_lone(lone), m_excluded(std::move(excluded)) {}

std::string Tree::show(const std::string& path) const {
    return m_lone || path.empty() ? m_shown : m_shown / path;
}

bool Tree::excludes(const std::string& path) const {
    return std::ranges::any_of(m_excluded, [&path](const std::string& inner) {
        return path.starts_with(inner) && (path.size() == inner.size() || path[inner.size()] == '/');
    });
}

Tree::Place Tree::place(const std::string& path, bool create) {
    if (m_lone) {
        if (path != lonePath) {
            throw malformed("a path inside a file");
        }
        return {m_top.get(), m_shown.filename()};
    }
    if (std::string parent = parentOf(path); !m_folder || parent != m_folderPath) {
        m_folder = openBelow(m_top.get(), parent, create);
        m_folderPath = std::move(parent);
        if (!m_folder && !movedAway() && (create || errno != EACCES)) {
            throw systemError("cannot open " + show(m_folderPath));
        }
    }
    return {m_folder.get(), path.substr(path.rfind('/') + 1)};
}

Entry Tree::look(const std::string& path) {
    const Place at = place(path);
    const std::int64_t seenNs = clockNs();
    struct stat status {};
    const bool there = ::fstatat(at.folder, at.name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0;
    return there ? entryOf(status, seenNs) : Entry();
}

Listing Tree::list(const Limits& limits, const Pulse& pulse) {
    forgetPlace();
    Listing listing;
    Tally tally(limits, show());
    const auto found = [&](const std::string& path, const Entry& entry) {
        pulse();
        tally.add(path, entry);
        listing.entries.insert_or_assign(listing.entries.end(), path, entry);
    };
    if (m_lone) {
        if (const Entry entry = look(lonePath); entry.kind == Kind::File) {
            found(lonePath, entry);
        }
        return listing;
    }
    m_listedNs = clockNs();
    const Fd top(::openat(m_top.get(), ".", O_RDONLY | folderFlags));
    if (!top) {
        throw systemError("cannot list " + show());
    }
    walk(top, "", 1, found, listing);
    return listing;
}

void Tree::walk(const Fd& folder, const std::string& prefix, std::size_t depth,
                const std::function<void(const std::string&, const Entry&)>& found, Listing& listing) const {
    std::optional<std::vector<std::string>> names = namesIn(folder);
    if (!names) {
        throw systemError("cannot list " + show(prefix));
    }
    std::ranges::sort(*names);
    for (const std::string& name : *names) {
        const std::string path = prefix + name;
        if (depth > maxDepth || path.size() > maxPathBytes || name.size() > maxNameBytes) {
            ++listing.overlong;
            continue;
        }
        if (m_excluded.contains(path)) {
            continue;
        }
        // What cannot be seen must not pass for deleted.
        struct stat status {};
        const bool seen = ::fstatat(folder.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0;
        const Entry entry = seen ? entryOf(status, m_listedNs) : Entry();
        const bool isFolder = entry.kind == Kind::Folder;
        const Fd inner(isFolder ? ::openat(folder.get(), name.c_str(), O_RDONLY | folderFlags) : -1);
        if (!seen || (isFolder && !inner)) {
            if (!movedAway()) {
                found(path, {.kind = Kind::Closed});
            }
        } else if (entry.kind != Kind::Absent) {
            found(path, entry);
        }
        if (inner) {
            walk(inner, path + '/', depth + 1, found, listing);
        }
    }
}

} // namespace nodgate::mirror
