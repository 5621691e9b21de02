#include "core/workspace/copy_in.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workspace/fresh_tree.h"
#include "core/workspace/limits.h"
#include "core/workspace/notes.h"
#include "core/workspace/user_file.h"

#include <sys/sendfile.h>

#include <array>

namespace nodgate::workspace {
namespace {

bool copyRegularFile(const Folder& folder, const std::string& path, FreshTree& tree) {
    const Fd from = folder.openFile(lastName(path));
    FileStatus status{};
    if (!from || ::fstat(from.get(), &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    const Fd to = tree.create(path, status.st_mode & 0777);
    while (const ssize_t count = ::sendfile(to.get(), from.get(), nullptr, 64 * mebibyte)) {
        if (count < 0) {
            throw systemError("cannot copy " + revealed(path));
        }
    }
    const std::array times{status.st_atim, status.st_mtim};
    ::futimens(to.get(), times.data());
    return true;
}

} // namespace

void copyIn(const fs::path& userTree, const fs::path& root, const std::vector<std::string>& paths,
            std::vector<std::string>& warnings) {
    FreshTree tree(root);
    std::vector<std::string> unreadable;
    std::vector<std::string> leading;
    for (const std::string& path : paths) {
        const std::optional<Folder> folder = openParent(userTree, path);
        if (const std::optional<std::string> target =
                folder ? folder->readLink(lastName(path)) : std::nullopt) {
            tree.addLink(path, *target);
            if (!isWithin((root / path).parent_path() / *target, root)) {
                leading.push_back(path);
            }
        } else if (!folder || !copyRegularFile(*folder, path, tree)) {
            unreadable.push_back(path);
        }
    }
    if (!unreadable.empty()) {
        warnings.push_back("Not copied because of a read error: " + namePaths(unreadable) + '.');
    }
    if (!leading.empty()) {
        warnings.push_back(
            "Symlinks that lead out of the workspace are copied as links, without their content: " +
            namePaths(leading) + '.');
    }
}

} // namespace nodgate::workspace
