#include "core/workspace/submodules.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/workspace/limits.h"
#include "core/workspace/notes.h"
#include "core/workspace/user_file.h"

#include <algorithm>

namespace nodgate::workspace {
namespace {

constexpr const char* submoduleStampsName = "submodule-stamps";

std::optional<Submodule> openSubmodule(const fs::path& top, const std::string& path, const Oid& commit,
                                       PathFilter& hide) {
    try {
        std::optional<Source> source = Source::find(top / path);
        if (!source || source->top != top / path) {
            return std::nullopt;
        }
        source->head = commit;
        source->branch.clear();
        Listing files = listTree(source->repository, source->headTree());
        const std::size_t hidden = std::erase_if(files, [&](const auto& file) {
            return hide.covers(path + '/' + file.first, file.second.isSubmodule());
        });
        const Odb objects = objectsOf(source->repository);
        const auto isMissing = [&objects](const auto& file) {
            return !file.second.isSubmodule() && git_odb_exists(objects, &file.second.id.raw) != 1;
        };
        if (std::ranges::any_of(files, isMissing)) {
            return std::nullopt;
        }
        return Submodule{path, std::move(*source), std::move(files), hidden == 0};
    } catch (const std::exception&) {
        return std::nullopt; // It lacks the commit, or keeps its objects out of this process's reach.
    }
}

void addStamps(Sha256& digest, const Folder& folder, std::size_t depth) {
    std::vector<std::string> names = folder.names();
    std::erase(names, ".git");
    std::ranges::sort(names);
    for (const std::string& name : names) {
        const FileStatus status = folder.status(name).value_or(FileStatus{});
        digest.update(name + '/');
        if (!S_ISDIR(status.st_mode)) {
            digest.update(std::to_string(status.st_size) + ' ' + std::to_string(status.st_mtim.tv_sec) + ' ' +
                          std::to_string(status.st_mtim.tv_nsec));
        } else if (const std::optional<Folder> inner = folder.open(name); inner && depth < maxFolderDepth) {
            addStamps(digest, *inner, depth + 1);
        }
    }
}

std::string submoduleStamp(const std::string& path, const Folder& folder) {
    Sha256 digest;
    digest.update(path);
    addStamps(digest, folder, 0);
    return digest.hex() + '\n';
}

} // namespace

std::vector<Submodule> findSubmodules(const Source& source, const Listing& files, PathFilter& hide,
                                      std::vector<std::string>& warnings) {
    std::vector<std::pair<std::string, Oid>> pending;
    const auto collect = [&pending](const std::string& prefix, const Listing& listing) {
        for (const auto& [path, entry] : listing) {
            if (entry.isSubmodule()) {
                pending.emplace_back(prefix + path, entry.id);
            }
        }
    };
    collect("", files);
    std::vector<Submodule> found;
    std::vector<std::string> empty;
    for (std::size_t next = 0; next != pending.size();) {
        const auto [path, commit] = pending[next++];
        if (std::optional<Submodule> submodule = openSubmodule(source.top, path, commit, hide)) {
            collect(path + '/', submodule->files);
            found.push_back(std::move(*submodule));
        } else {
            empty.push_back(path);
        }
    }
    if (!empty.empty()) {
        warnings.push_back(
            "Submodules are left empty: " + namePaths(empty) +
            ". Run `git submodule update --init --recursive` first to give the run their files.");
    }
    return found;
}

void stampSubmodules(const Store& store, const fs::path& root, const std::vector<Submodule>& submodules) {
    std::string stamps;
    for (const Submodule& submodule : submodules) {
        stamps += submoduleStamp(submodule.path, Folder::openTop(root / submodule.path));
    }
    writeFile(store.path() / submoduleStampsName, stamps);
}

bool submoduleChanged(const Store& store, const std::string& path, const Folder& folder) {
    return !folder.names().empty() &&
           readOptionalFile(store.path() / submoduleStampsName).find(submoduleStamp(path, folder)) ==
               std::string::npos;
}

} // namespace nodgate::workspace
