#include "app/daemon/storage/orphans.h"

#include "app/daemon/workspaces/workspaces.h"
#include "core/base/text.h"

#include <unistd.h>

namespace nodgate::server {
namespace {

constexpr const char* unusedMark = "preparing";

/// The entries that half-made worktrees have in the user's repositories. No agent has written these files.
Json worktreesIn(const fs::path& folder) {
    constexpr std::string_view key = "gitdir: ";
    std::error_code missing;
    std::vector<fs::path> parents{folder};
    for (const auto& repo : fs::directory_iterator(folder / "repos", missing)) {
        parents.push_back(repo.path());
    }
    Json found = Json::array();
    for (const fs::path& parent : parents) {
        for (const auto& tree : fs::directory_iterator(fs::canonical(parent / "tree", missing), missing)) {
            const fs::path link = tree.path() / ".git";
            const std::string text =
                fs::is_regular_file(fs::symlink_status(link, missing)) ? readFile(link, 8192) : "";
            const fs::path entry = text.starts_with(key) ? trimmed(text).substr(key.size()) : "";
            if (entry.filename().string().starts_with("nodgate-" + folder.filename().string())) {
                found.push(Json::object({{"version", 1},
                                         {"mode", "worktree"},
                                         {"root", tree.path().string()},
                                         {"worktree", entry.string()}}));
            }
        }
    }
    return found;
}

} // namespace

void Workspaces::removeUnused(const Outcome& done) {
    try {
        m_all = worktreesIn(m_folder.path());
    } catch (const std::exception& error) {
        done(asError(error));
        return;
    }
    remove(false, done);
}

void makeMarkedFolder(const RunFolder& folder) {
    makePrivateDirectory(folder.path());
    writeFile(folder.path() / unusedMark, {});
}

void unmarkFolder(const RunFolder& folder) {
    ::unlink((folder.path() / unusedMark).c_str());
}

void removeOrphans(Services& services, const fs::path& parent, const std::set<std::string>& ids) {
    std::error_code missing;
    for (const auto& entry : fs::directory_iterator(parent, missing)) {
        if (ids.contains(entry.path().filename()) || ::rmdir(entry.path().c_str()) == 0) {
            continue;
        }
        if (std::error_code unknown; !fs::exists(entry.path() / unusedMark, unknown)) {
            loop::log(entry.path().string() + " belongs to " +
                      (parent == services.paths.runs() ? "no run" : "no workflow") +
                      " in the database, and is left alone");
            continue;
        }
        struct Orphan {
            RunFolder folder;
            std::optional<Workspaces> workspaces;
        };
        const auto orphan = std::make_shared<Orphan>(Orphan{RunFolder(entry.path())});
        orphan->workspaces.emplace(orphan->folder, services.git).removeUnused([orphan](const Failure& left) {
            if (left) {
                loop::log("cannot remove " + orphan->folder.path().string() + ": " + describe(*left));
            }
            loop::post([orphan] {}); // It must outlive the job that calls this.
        });
    }
}

} // namespace nodgate::server
