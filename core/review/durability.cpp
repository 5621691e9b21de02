#include "core/review/durability.h"

#include "core/base/error.h"
#include "core/review/agent_objects.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <future>

namespace nodgate::review {
namespace {

using Moment = std::pair<std::time_t, long>;

/// The start of time where the file is missing.
Moment modified(const fs::path& path) {
    FileStatus status{};
    return ::lstat(path.c_str(), &status) == 0 ? Moment{status.st_mtim.tv_sec, status.st_mtim.tv_nsec}
                                               : Moment{};
}

timespec clockTime(clockid_t clock) {
    timespec now{};
    ::clock_gettime(clock, &now);
    return now;
}

void stamp(const fs::path& path, const timespec& time) {
    writeFile(path, "");
    const std::array times{time, time};
    if (::utimensat(AT_FDCWD, path.c_str(), times.data(), 0) != 0) {
        throw systemError("cannot write " + path.string());
    }
}

/// A new file changes its folder's time, so folders that are older need no look.
void listChanged(const fs::path& folder, const Moment& since, std::vector<fs::path>& found) {
    const bool changed = modified(folder) >= since;
    if (changed) {
        found.push_back(folder);
    } else if (folder.filename().string().size() == 2) {
        return;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (std::error_code gone; entry.is_directory(gone)) {
            listChanged(entry.path(), since, found);
        } else if (changed && modified(entry.path()) >= since) {
            found.push_back(entry.path());
        }
    }
}

std::vector<fs::path> unsyncedPaths(const Store& store) {
    // A file that another job was still writing at the last sync may bear an earlier time.
    Moment since = modified(store.path() / "synced");
    since.first -= 2;
    std::vector<fs::path> paths;
    listChanged(store.path(), since, paths);
    return paths;
}

void syncPath(const fs::path& path, int (*sync)(int)) {
    const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (file ? sync(file.get()) != 0 : errno != ENOENT) {
        throw systemError("cannot write " + path.string() + " to disk");
    }
}

/// Syncs that wait at the same time share the disk's flushes.
void syncTogether(const std::vector<fs::path>& paths) {
    constexpr std::size_t mostLanes = 4;
    std::vector<std::future<void>> lanes;
    for (std::size_t first = 0; first < std::min(mostLanes, paths.size()); ++first) {
        lanes.push_back(std::async([&paths, first] {
            for (std::size_t at = first; at < paths.size(); at += mostLanes) {
                syncPath(paths[at], ::fsync);
            }
        }));
    }
    for (std::future<void>& lane : lanes) {
        lane.get();
    }
}

bool isWholeObject(const Store& store, const Oid& id) {
    for (const git_object_t type : {GIT_OBJECT_BLOB, GIT_OBJECT_TREE, GIT_OBJECT_COMMIT}) {
        try {
            AgentObjects(Folder::openTop(store.objectFolder())).read(id, type);
            return true;
        } catch (const Error&) {
            // Damaged, or of another type.
        }
    }
    return false;
}

} // namespace

void makeDurable(const Store& store) {
    const timespec start = clockTime(CLOCK_REALTIME_COARSE);
    const std::vector<fs::path> paths = unsyncedPaths(store);
    // Syncing the file system also waits for every build that is writing to it, so it pays only for many.
    if (paths.size() > 200) {
        syncPath(store.path(), ::syncfs);
    } else {
        syncTogether(paths);
    }
    stamp(store.path() / "synced", start);
}

void repairAfterBoot(const Store& store) {
    const timespec now = clockTime(CLOCK_REALTIME_COARSE);
    const Moment boot{now.tv_sec - clockTime(CLOCK_BOOTTIME).tv_sec - 1, 0};
    if (std::max(modified(store.path() / "HEAD"), modified(store.path() / "repaired")) >= boot) {
        return;
    }
    for (const fs::path& path : unsyncedPaths(store)) {
        const std::string hex = path.parent_path().filename().string() + path.filename().string();
        if (const std::optional<Oid> id = Oid::parse(hex); id && !isWholeObject(store, *id)) {
            fs::remove(path);
        }
    }
    fs::remove(store.statCacheFile());
    stamp(store.path() / "repaired", now);
}

} // namespace nodgate::review
