#include "core/workspace/folder.h"

#include "core/base/error.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <memory>

namespace nodgate::workspace {
namespace {

constexpr int safeOpenFlags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;

} // namespace

Folder Folder::openTop(const fs::path& path) {
    Fd fd(::open(path.c_str(), safeOpenFlags | O_DIRECTORY));
    if (!fd) {
        throw systemError("cannot open the workspace " + path.string());
    }
    return Folder(std::move(fd));
}

std::optional<Folder> Folder::open(const std::string& name) const {
    Fd fd(::openat(m_fd.get(), name.c_str(), safeOpenFlags | O_DIRECTORY));
    return fd ? std::optional(Folder(std::move(fd))) : std::nullopt;
}

std::vector<std::string> Folder::names() const {
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(::fdopendir(::fcntl(m_fd.get(), F_DUPFD_CLOEXEC, 0)),
                                                     ::closedir);
    if (!stream) {
        throw systemError("cannot list a folder of the workspace");
    }
    ::rewinddir(stream.get());
    std::vector<std::string> found;
    for (errno = 0; const dirent* entry = ::readdir(stream.get()); errno = 0) {
        if (const std::string_view name = entry->d_name; name != "." && name != "..") {
            found.emplace_back(name);
        }
    }
    if (errno != 0) {
        throw systemError("cannot list a folder of the workspace");
    }
    return found;
}

std::optional<FileStatus> Folder::status(const std::string& name) const {
    FileStatus result{};
    if (::fstatat(m_fd.get(), name.c_str(), &result, AT_SYMLINK_NOFOLLOW) != 0) {
        return std::nullopt;
    }
    return result;
}

Fd Folder::openFile(const std::string& name) const {
    return Fd(::openat(m_fd.get(), name.c_str(), safeOpenFlags));
}

std::optional<std::string> Folder::read(const std::string& name, std::size_t limit) const {
    const Fd file = openFile(name);
    FileStatus opened{};
    if (!file || ::fstat(file.get(), &opened) != 0) {
        return std::nullopt;
    }
    if (!S_ISREG(opened.st_mode) || static_cast<std::size_t>(opened.st_size) > limit) {
        errno = S_ISREG(opened.st_mode) ? EFBIG : EINVAL;
        return std::nullopt;
    }
    std::string bytes(static_cast<std::size_t>(opened.st_size), '\0');
    for (std::size_t filled = 0; filled < bytes.size();) {
        const ssize_t count = ::read(file.get(), &bytes[filled], bytes.size() - filled);
        if (count < 0) {
            return std::nullopt;
        }
        if (count == 0) {
            bytes.resize(filled);
        }
        filled += static_cast<std::size_t>(count);
    }
    return bytes;
}

std::optional<std::string> Folder::readLink(const std::string& name) const {
    std::array<char, PATH_MAX> target; // Filled by readlinkat().
    const ssize_t size = ::readlinkat(m_fd.get(), name.c_str(), target.data(), target.size());
    if (size < 0) {
        return std::nullopt;
    }
    return std::string(target.data(), static_cast<std::size_t>(size));
}

} // namespace nodgate::workspace
