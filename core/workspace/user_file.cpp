#include "core/workspace/user_file.h"

#include "core/base/text.h"

#include <cerrno>

namespace nodgate::workspace {

std::optional<Folder> openParent(const fs::path& top, const std::string& path) {
    std::optional<Folder> folder = Folder::openTop(top);
    const std::vector<std::string> names = split(path, '/');
    for (std::size_t i = 0; folder && i + 1 < names.size(); ++i) {
        if (names[i] == "..") {
            errno = EINVAL;
            return std::nullopt;
        }
        folder = folder->open(names[i]);
    }
    return folder;
}

std::string lastName(const std::string& path) {
    return path.substr(path.rfind('/') + 1);
}

std::optional<UserFile> readUserFile(const fs::path& top, const std::string& path, std::size_t limit) {
    const std::optional<Folder> folder = openParent(top, path);
    const std::string name = lastName(path);
    const std::optional<FileStatus> status = folder ? folder->status(name) : std::nullopt;
    if (!status) {
        return std::nullopt;
    }
    std::optional<std::string> content =
        S_ISLNK(status->st_mode) ? folder->readLink(name) : folder->read(name, limit);
    return content ? std::optional(UserFile{*status, std::move(*content)}) : std::nullopt;
}

} // namespace nodgate::workspace
