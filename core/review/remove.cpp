#include "core/base/error.h"
#include "core/base/text.h"
#include "core/review/unlock.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <future>
#include <set>

namespace nodgate::review {
namespace {

Error cannotRemove(const std::string& name) {
    return systemError("cannot remove " + revealed(name));
}

/// Returns the folder where `name` is one that must be emptied first.
std::optional<Folder> removeOrEnter(const Folder& parent, const std::string& name) {
    if (::unlinkat(parent.fd(), name.c_str(), 0) == 0 || errno == ENOENT ||
        (errno == EISDIR && ::unlinkat(parent.fd(), name.c_str(), AT_REMOVEDIR) == 0)) {
        return std::nullopt;
    }
    if (errno != ENOTEMPTY && errno != EEXIST) {
        throw cannotRemove(name);
    }
    unlock(parent, name, S_IRWXU);
    std::optional<Folder> inner = parent.open(name);
    if (!inner) {
        throw cannotRemove(name);
    }
    return inner;
}

std::pair<dev_t, ino_t> identityOf(const Folder& folder) {
    const FileStatus status = folder.status(".").value_or(FileStatus{});
    return {status.st_dev, status.st_ino};
}

/// Builds no path and holds no descriptor for each level, so no depth is too great. Landlock climbs to the
/// top for every call, so what lies deep is moved up first.
void removeNames(Folder folder, std::vector<std::string> names) {
    constexpr std::size_t deepest = 32;
    const Fd top(::fcntl(folder.fd(), F_DUPFD_CLOEXEC, 0));
    std::size_t moves = 0;
    struct Level {
        std::pair<dev_t, ino_t> identity;
        std::vector<std::string> names;
    };
    std::vector<Level> levels{{identityOf(folder), std::move(names)}};
    while (levels.size() > 1 || !levels.back().names.empty()) {
        if (std::vector<std::string>& pending = levels.back().names; pending.empty()) {
            levels.pop_back();
            std::optional<Folder> above = folder.open("..");
            // Were the folder moved meanwhile, ".." could be any other.
            if (!above || identityOf(*above) != levels.back().identity) {
                throw refused("the workspace changed while it was being removed", "Remove the run again.");
            }
            folder = std::move(*above);
        } else if (std::optional<Folder> inner = removeOrEnter(folder, pending.back())) {
            const std::string lifted = levels.size() < deepest ? "" : ".removing-" + std::to_string(++moves);
            if (!lifted.empty() && ::renameat2(folder.fd(), pending.back().c_str(), top.get(), lifted.c_str(),
                                               RENAME_NOREPLACE) == 0) {
                pending.pop_back();
                // Behind the name that is being emptied.
                levels.front().names.insert(levels.front().names.end() - 1, lifted);
                continue;
            }
            folder = std::move(*inner);
            levels.push_back({identityOf(folder), folder.names()});
        } else {
            pending.pop_back();
        }
    }
}

class RunRemover {
public:
    RunRemover(const RemoveRequest& request, const fs::path& directory)
        : m_directory(directory), m_keepStore(request.keepStore) {
        for (const Workspace& workspace : request.workspaces) {
            if (workspace.mode == Mode::InPlace) {
                m_kept.insert(fs::weakly_canonical(workspace.root));
            }
        }
    }

    bool keepsAnything() const { return m_keepStore || holdsKept(m_directory); }

    void prune(Folder folder, const fs::path& path) const {
        if (m_kept.contains(path)) {
            return;
        }
        std::vector<std::string> doomed;
        for (const std::string& name : folder.names()) {
            if (m_keepStore && isRunFolder(path) && (name == "snapshots.git" || name.ends_with(".json"))) {
                continue;
            }
            const fs::path inner = path / name;
            const bool partly = holdsKept(inner) || (m_keepStore && (isRunFolder(inner) || inner == repos()));
            if (std::optional<Folder> opened = partly ? folder.open(name) : std::nullopt) {
                prune(std::move(*opened), inner);
            } else if (!holdsKept(inner)) {
                doomed.push_back(name);
            }
        }
        removeNames(std::move(folder), std::move(doomed));
    }

private:
    fs::path repos() const { return m_directory / "repos"; }
    bool isRunFolder(const fs::path& path) const {
        return path == m_directory || path.parent_path() == repos();
    }
    bool holdsKept(const fs::path& path) const {
        return std::ranges::any_of(m_kept, [&path](const fs::path& kept) { return isWithin(kept, path); });
    }

    fs::path m_directory;
    bool m_keepStore;
    std::set<fs::path> m_kept;
};

/// The worktrees' folders in the users' repositories. Git reuses the name of one that was pruned, so
/// each must still point to its run, and must not be reached through a symlink.
std::vector<fs::path> worktreeEntries(const std::vector<Workspace>& workspaces) {
    std::vector<fs::path> entries;
    for (const Workspace& workspace : workspaces) {
        std::error_code missing;
        if (workspace.mode != Mode::Worktree ||
            fs::canonical(workspace.worktree, missing) != workspace.worktree ||
            !fs::is_directory(workspace.worktree, missing)) {
            continue;
        }
        const std::string link = Folder::openTop(workspace.worktree).read("gitdir", 4096).value_or("");
        if (link.empty() ||
            (workspace.worktree / trimmed(link)).lexically_normal() == workspace.root / ".git") {
            entries.push_back(workspace.worktree);
        }
    }
    return entries;
}

fs::path runFolder(const RemoveRequest& request) {
    const fs::path& given = request.directory;
    if (!given.is_absolute() || !given.has_filename() || given != given.lexically_normal()) {
        throw badInput("the run's folder must be a plain absolute path");
    }
    fs::path directory = fs::weakly_canonical(given.parent_path()) / given.filename();
    for (const Workspace& workspace : request.workspaces) {
        if (!workspace.store.empty() && !isWithin(workspace.store, directory)) {
            throw badInput(workspace.store.string() + " is not in the run's folder " + directory.string());
        }
    }
    return directory;
}

} // namespace

void remove(const RemoveRequest& request, const Confine& confine) {
    const fs::path directory = runFolder(request);
    const bool exists = fs::exists(fs::symlink_status(directory));
    const RunRemover remover(request, directory);
    std::vector<fs::path> folders = worktreeEntries(request.workspaces);

    // To remove a folder takes a right to its parent, and so to every other run. Confinement binds
    // one thread: that one empties the folders, and this one does no more than rmdir() them.
    std::async(std::launch::async, [&] {
        Access access{.write = {folders.begin(), folders.end()}};
        access.write.push_back(directory);
        confine(access);
        for (const fs::path& entry : folders) {
            removeNames(Folder::openTop(entry), Folder::openTop(entry).names());
        }
        if (exists) {
            remover.prune(Folder::openTop(directory), directory);
        }
    }).get();

    if (exists && !remover.keepsAnything()) {
        folders.push_back(directory);
    }
    for (const fs::path& folder : folders) {
        if (::rmdir(folder.c_str()) != 0) {
            throw cannotRemove(folder);
        }
        if (folder != directory) {
            ::rmdir(folder.parent_path().c_str()); // As git does after the last worktree.
        }
    }
}

} // namespace nodgate::review
