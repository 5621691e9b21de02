#include "core/workspace/worktree.h"

#include "core/base/error.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace nodgate::workspace {
namespace {

/// Making the folder claims the name, so runs that start together need no lock.
fs::path claimWorktreeFolder(const fs::path& parent, std::string run) {
    std::erase_if(run, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; });
    const std::string name = "nodgate" + (run.empty() ? "" : '-' + run.substr(0, 64));
    for (int attempt = 1;; ++attempt) {
        if (::mkdir(parent.c_str(), 0777) != 0 && errno != EEXIST) {
            throw systemError("cannot write " + parent.string());
        }
        fs::path folder = parent / (attempt == 1 ? name : name + '-' + std::to_string(attempt));
        if (::mkdir(folder.c_str(), 0777) == 0) {
            return folder;
        }
        // Another run's clean-up may have taken the empty parent away.
        if ((errno != EEXIST && errno != ENOENT) || attempt == 10'000) {
            throw systemError("cannot write " + folder.string());
        }
    }
}

/// The files of gitrepository-layout(5). git_worktree_add() would need a branch in the user's
/// repository, fails where two calls race, and checks out hidden files.
void writeWorktreeLinks(const fs::path& folder, const Workspace& workspace) {
    writeFile(folder / "HEAD", workspace.base + '\n', 0666);
    writeFile(folder / "commondir", "../..\n", 0666);
    // git takes no notice of a worktree until this file is there.
    writeFile(folder / "gitdir.new", (workspace.root / ".git").string() + '\n', 0666);
    fs::rename(folder / "gitdir.new", folder / "gitdir");
}

} // namespace

void linkWorktree(const Source& source, const Plan& plan, const Checkout& checkout, const std::string& run,
                  Workspace& workspace) {
    const fs::path parent = source.commonFolder / "worktrees";
    fs::path folder;
    try {
        folder = claimWorktreeFolder(parent, run);
        // First, since it leads to the folder whoever cleans up after a crash.
        writeFile(workspace.root / ".git", "gitdir: " + folder.string() + '\n', 0666);
        writeFile(folder / "locked", "initializing\n", 0666); // Holds off `git worktree prune`.
        checkout.writeIndex(folder / "index", *plan.staged, plan.hidden);
        writeWorktreeLinks(folder, workspace);

        Repository linked;
        Handle<git_worktree, git_worktree_free> worktree;
        const char* action = "link the worktree";
        check(git_repository_open(linked.out(), workspace.root.c_str()), action);
        check(git_worktree_open_from_repository(worktree.out(), linked), action);
        check(git_worktree_validate(worktree), action);
        check(git_worktree_unlock(worktree), action);
    } catch (const std::exception&) {
        std::error_code ignored; // The first failure is the one to report.
        fs::remove_all(folder, ignored);
        ::rmdir(parent.c_str());
        throw;
    }
    workspace.worktree = folder;
    workspace.startCommit = workspace.base;
}

} // namespace nodgate::workspace
