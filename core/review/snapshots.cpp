#include "core/review/snapshots.h"

#include "core/base/error.h"
#include "core/review/durability.h"
#include "core/review/patch.h"
#include "core/review/saved_commits.h"
#include "core/review/trees.h"

namespace nodgate::review {
namespace {

constexpr int lastCheckpointVersion = 1;

/// Null where there is none, or a power cut has damaged it.
Json readLastCheckpoint(const fs::path& file) {
    try {
        return fs::exists(file) ? Json::parse(readFile(file, mebibyte)) : Json();
    } catch (const Error&) {
        return {};
    }
}

/// Syncs and counts, unless the last checkpoint was of the same tree and commits.
std::size_t keepForGood(const Workspace& workspace, const Store& store, const Oid& tree) {
    const fs::path file = store.path() / "last-checkpoint";
    const std::string state = tree.hex() + ' ' + commitsOf(store, tree).head.hex();
    const Json last = readLastCheckpoint(file);
    if (last["version"].integer() == lastCheckpointVersion && last["state"].str() == state) {
        return static_cast<std::size_t>(last["changed_files"].integer());
    }
    const std::size_t count = countChanges(store, Oid::fromHex(workspace.baseTree), tree);
    makeDurable(store);
    writeCacheFile(
        file, Json::object({{"version", lastCheckpointVersion}, {"state", state}, {"changed_files", count}})
                  .dump());
    return count;
}

} // namespace

void requireStore(const Workspace& workspace, const std::string& action) {
    if (workspace.store.empty()) {
        throw refused("cannot " + action + ": the run's folder is not in a git repository",
                      "Run `git init` there, and start a new run.");
    }
}

Snapshot recordWork(const Workspace& workspace, const GitFolders& folders, const Store& store) {
    repairAfterBoot(store);
    // Commits first: none of them may be newer than the tree that the user reviews.
    const SavedCommits commits = saveCommits(workspace, folders, store);
    Snapshot snapshot = takeSnapshot(workspace, store, folders.own);
    setCommitsOf(store, snapshot.tree, commits);
    return snapshot;
}

Changes diff(const Workspace& workspace, const DiffRequest& request, const Confine& confine) {
    if (workspace.store.empty()) {
        confine({});
        return {};
    }
    startLibgit2();
    forgetUserSettings();
    const bool live = request.tree.empty();
    const GitFolders folders = live ? GitFolders::of(workspace) : GitFolders();
    confine(live ? Access{folders.readableWith(workspace.root), {workspace.store}}
                 : Access{{workspace.store}});
    const Store store(workspace.store);
    Snapshot snapshot =
        live ? recordWork(workspace, folders, store) : Snapshot{storedTree(store.objects(), request.tree)};
    Changes changes = compareTrees(store, Oid::fromHex(workspace.baseTree), snapshot.tree, request.prefix);
    changes.warnings = std::move(snapshot.warnings);
    return changes;
}

void settle(const Workspace& workspace) {
    if (!workspace.store.empty()) {
        keepForGood(workspace, Store(workspace.store), Oid::fromHex(workspace.baseTree));
    }
}

Checkpoint checkpoint(const Workspace& workspace, const std::string& since, const Confine& confine) {
    if (workspace.store.empty()) {
        confine({});
        return {};
    }
    startLibgit2();
    forgetUserSettings();
    const GitFolders folders = GitFolders::of(workspace);
    confine({folders.readableWith(workspace.root), {workspace.store}});
    const Store store(workspace.store);
    Snapshot snapshot = recordWork(workspace, folders, store);
    return {snapshot.tree.hex(), keepForGood(workspace, store, snapshot.tree), findOtherWork(workspace),
            std::move(snapshot.warnings),
            since.empty()
                ? std::vector<std::string>()
                : pathsOf(differences(readerOf(store.objects()), Oid::fromHex(since), snapshot.tree))};
}

} // namespace nodgate::review
