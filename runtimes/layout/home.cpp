#include "runtimes/layout/home.h"

#include "core/base/error.h"
#include "core/base/fd.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace nodgate::runtime {
namespace {

/// No descriptor where the agent has put something else on the way, or has locked it.
Fd descend(const fs::path& home, const fs::path& relative) {
    constexpr int flags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    Fd folder(::open(home.c_str(), flags));
    for (const fs::path& name : relative) {
        if (name == ".." || name.is_absolute()) {
            throw badInput(relative.string() + " does not lie below the agent's home");
        }
        if (!folder || name.empty()) {
            break;
        }
        const bool exists = ::mkdirat(folder.get(), name.c_str(), 0700) == 0 || errno == EEXIST;
        folder.reset(exists ? ::openat(folder.get(), name.c_str(), flags) : -1);
    }
    if (!folder && errno != ENOTDIR && errno != EACCES) {
        throw systemError("cannot make " + (home / relative).string());
    }
    return folder;
}

} // namespace

void makeFolderInHome(const fs::path& home, const fs::path& relative) {
    if (!descend(home, relative)) {
        throw cannotStart("the agent left a symlink, a file or a locked folder on the way to " +
                              (home / relative).string(),
                          "Remove it, and start the run again.");
    }
}

void addFileToHome(const fs::path& home, const fs::path& relative, std::string_view content) {
    const Fd folder = descend(home, relative.parent_path());
    if (!folder) {
        return;
    }
    const Fd file(::openat(folder.get(), relative.filename().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                           content.starts_with("#!") ? 0700 : 0600));
    if (file) {
        writeAll(file.get(), content);
    } else if (errno != EEXIST && errno != EACCES) {
        throw systemError("cannot write " + (home / relative).string());
    }
}

void removeFileFromHome(const fs::path& home, const fs::path& relative) {
    if (const Fd folder = descend(home, relative.parent_path())) {
        ::unlinkat(folder.get(), relative.filename().c_str(), 0);
    }
}

} // namespace nodgate::runtime
