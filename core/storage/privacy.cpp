#include "core/storage/privacy.h"

#include "core/base/error.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace nodgate::storage {
namespace {

struct stat statusOf(const fs::path& folder) {
    struct stat status {};
    if (::stat(folder.c_str(), &status) != 0) {
        throw systemError("cannot read " + folder.string());
    }
    return status;
}

bool isOpen(const fs::path& folder) {
    return (statusOf(folder).st_mode & 077) != 0;
}

/// Closing such a folder would lock others out, and they may have planted files in it.
bool isShared(const fs::path& folder) {
    const auto isForeign = [](const fs::directory_entry& entry) {
        struct stat status {};
        return ::lstat(entry.path().c_str(), &status) == 0 && status.st_uid != ::geteuid() &&
               status.st_uid != 0;
    };
    return (statusOf(folder).st_mode & S_ISVTX) != 0 || fs::equivalent(folder, "/") ||
           std::ranges::any_of(fs::directory_iterator(folder), isForeign);
}

/// Some file systems take a mode and keep none.
bool closeToOthers(const fs::path& folder) {
    return ::chmod(folder.c_str(), 0700) == 0 && !isOpen(folder);
}

} // namespace

std::vector<std::string> makeStatePrivate(const Paths& paths) {
    makePrivateDirectory(paths.data);
    const auto unfit = [&paths](const char* cause) {
        return refused("the state folder " + paths.data.string() + cause,
                       "It would hold your keys and transcripts. Set NODGATE_HOME to a new folder that only "
                       "you can open.");
    };
    if (statusOf(paths.data).st_uid != ::geteuid()) {
        throw unfit(" belongs to another user");
    }
    std::vector<std::string> notes;
    if (isOpen(paths.data)) {
        if (isShared(paths.data)) {
            throw unfit(" is shared with other users");
        }
        if (!closeToOthers(paths.data)) {
            throw unfit(" is open to other users, and its file system cannot close it");
        }
        notes.push_back(paths.data);
    }
    // Settings may be an administrator's, or lie on a read-only disk.
    if (std::error_code ignored; fs::is_directory(paths.config, ignored) &&
                                 statusOf(paths.config).st_uid == ::geteuid() && isOpen(paths.config) &&
                                 !isShared(paths.config) && closeToOthers(paths.config)) {
        notes.push_back(paths.config);
    }
    for (std::string& note : notes) {
        note += " was open to other users, and is now for you alone";
    }
    return notes;
}

} // namespace nodgate::storage
