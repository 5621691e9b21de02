#include "core/review/unlock.h"

#include <fcntl.h>

namespace nodgate::review {

std::optional<mode_t> unlock(const Folder& parent, const std::string& name, mode_t permissions) {
    const std::optional<FileStatus> status = parent.status(name);
    if (!status || (status->st_mode & permissions) == permissions) {
        return std::nullopt;
    }
    const mode_t mode = status->st_mode & ALLPERMS;
    const bool changed = ::fchmodat(parent.fd(), name.c_str(), mode | permissions, AT_SYMLINK_NOFOLLOW) == 0;
    return changed ? std::optional(mode) : std::nullopt;
}

} // namespace nodgate::review
