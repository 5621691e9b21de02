#include "core/base/error.h"
#include "core/workspace/exposure.h"
#include "core/workspace/in_place.h"
#include "core/workspace/limits.h"
#include "core/workspace/notes.h"
#include "core/workspace/own_tree.h"
#include "core/workspace/path_filter.h"

#include <unistd.h>

#include <algorithm>

namespace nodgate::workspace {
namespace {

constexpr const char* storeName = "snapshots.git";
constexpr const char* treesName = "tree";

fs::path resolveSource(const fs::path& source) {
    std::error_code error;
    fs::path folder = fs::canonical(source, error);
    if (error || !fs::is_directory(folder, error)) {
        throw refused("cannot use " + source.string() + ": " +
                          (error ? error.message() : "it is not a folder"),
                      "Give the folder of a git repository with --repo.");
    }
    return folder;
}

fs::path makeRunFolder(const fs::path& directory) {
    if (!directory.is_absolute()) {
        throw refused("the run's folder must be an absolute path");
    }
    makePrivateDirectory(directory);
    if (fs::exists(directory / storeName) || fs::exists(directory / treesName)) {
        throw refused(directory.string() + " holds a workspace already",
                      "Give each run a folder of its own.");
    }
    return fs::canonical(directory);
}

/// A fork hides at least what its parent hid, which the parent's trees lack.
void followParent(Request& request) {
    const Workspace& parent = request.fork->workspace;
    if (request.mode == Mode::InPlace) {
        throw refused("a fork cannot run in your own tree",
                      "Use the sandbox, worktree or container runtime.");
    }
    if (std::error_code missing; !fs::exists(parent.store, missing)) {
        throw refused("the run to fork has no snapshots", "Fork a run whose workspace is kept.");
    }
    std::erase_if(request.hide, [&parent](const std::string& pattern) {
        return pattern.starts_with('!') || std::ranges::find(parent.hide, pattern) != parent.hide.end();
    });
    request.hide.insert(request.hide.begin(), parent.hide.begin(), parent.hide.end());
    request.source = parent.repo;
    request.uncommitted = false;
}

Request resolved(Request request) {
    request.hide = asGitPatterns(std::move(request.hide));
    request.copy = asGitPatterns(std::move(request.copy));
    if (request.fork) {
        followParent(request);
    }
    request.source = resolveSource(request.source);
    request.state = request.state.empty() ? "" : fs::weakly_canonical(request.state);
    return request;
}

/// Nothing for a run in place where there is no work tree of git's.
std::optional<Source> openSource(const Request& request) {
    std::optional<Source> source = Source::find(request.source);
    if (request.mode == Mode::InPlace) {
        return source && !source->isBare() ? std::move(source) : std::nullopt;
    }
    if (!source) {
        throw refused(request.source.string() + " is not in a git repository",
                      "Run `git init` there and commit, or name a repository with --repo.");
    }
    if (request.fork) {
        const std::string& base = request.fork->workspace.base;
        source->head = base.empty() ? std::nullopt : std::optional(Oid::fromHex(base));
    }
    return source;
}

fs::path subdirectoryOf(const Request& request, const Source& source) {
    if (request.fork) {
        return request.fork->workspace.subdirectory;
    }
    const fs::path& folder = request.source;
    const bool below =
        folder != source.top && isWithin(folder, source.top) && !isWithin(folder, source.gitFolder);
    return below ? folder.lexically_relative(source.top) : "";
}

/// The uncommitted work that the run starts from.
std::vector<ChangedPath> changesToTake(const Request& request, const Source& source) {
    if (!request.uncommitted) {
        return {};
    }
    std::optional<std::vector<ChangedPath>> changed = source.changedPaths(Untracked::EveryFile);
    if (!changed) {
        throw refused("cannot list the uncommitted changes: libgit2 cannot read the index",
                      "Run `git update-index --no-split-index` and `git sparse-checkout reapply "
                      "--no-sparse-index`, or commit first.");
    }
    return std::move(*changed);
}

void warnOfUncommittedWork(const Request& request, const Source& source, std::vector<std::string>& warnings) {
    const std::optional<std::vector<ChangedPath>> changed = source.changedPaths(Untracked::Folders);
    if (!changed) {
        warnings.emplace_back("Uncommitted changes, if there are any, are not copied into the run.");
        return;
    }
    PathFilter copy(request.copy);
    std::vector<std::string> paths;
    for (const ChangedPath& change : *changed) {
        if (change.status != GIT_STATUS_WT_NEW || !copy.covers(change.path)) {
            paths.push_back(change.path);
        }
    }
    if (!paths.empty()) {
        warnings.push_back("Uncommitted changes are not copied into the run: " + namePaths(paths) +
                           ". Commit what the agent should see.");
    }
}

void checkSubdirectory(Workspace& workspace) {
    const fs::path start = workspace.root / workspace.subdirectory;
    std::error_code missing;
    if (!workspace.subdirectory.empty() &&
        (fs::canonical(start, missing) != start || !fs::is_directory(start))) {
        workspace.warnings.push_back("The workspace has no folder " + namePaths({workspace.subdirectory}) +
                                     ", so the agent starts at its top.");
        workspace.subdirectory.clear();
    }
}

Exposure prepareOwnTree(const Request& request, const Source& source, Workspace& workspace) {
    if (request.mode == Mode::Worktree && !source.head) {
        workspace.mode = Mode::Clone;
        workspace.warnings.emplace_back(
            "The repository has no commits, so the run gets a private clone instead of a worktree.");
    }
    if (!request.uncommitted && !request.fork) {
        warnOfUncommittedWork(request, source, workspace.warnings);
    }
    const std::vector<ChangedPath> changed = changesToTake(request, source);
    forgetUserSettings();
    const fs::path name = source.isBare() ? source.top.stem() : source.top.filename();
    workspace.root = request.directory / treesName / (name.empty() || name == ".git" ? "repo" : name);
    workspace.hide = request.hide;
    const Plan plan = makeOwnTree(request, source, changed, Store::create(workspace.store), workspace);
    Exposure exposure = findExposed(source, workspace.subdirectory, plan);
    checkSubdirectory(workspace);
    return exposure;
}

Exposure prepareInPlace(const Request& request, const Source& source, Workspace& workspace) {
    forgetUserSettings();
    const bool useState = !request.state.empty() && !isWithin(source.top, request.state);
    recordStart(source, Store::create(workspace.store), useState ? request.state : request.directory,
                workspace);
    return findExposedInPlace(request, source, workspace.subdirectory);
}

/// Call it before the clean-up frees the space: libgit2 does not always pass the cause on.
Error explainFailure(const std::exception& exception, const fs::path& directory) {
    Error error = asError(exception);
    const std::string_view cause = error.what();
    const auto says = [cause](int code) {
        return cause.find(std::generic_category().message(code)) != cause.npos;
    };
    std::error_code unknown;
    if (says(ENOSPC) || says(EDQUOT) || says(EFBIG) || fs::space(directory, unknown).available == 0) {
        return refused("there is no room for the workspace in " + directory.string() + ": " + error.what(),
                       "Free some disk space and try again.");
    }
    return error;
}

void removeHalfMade(const fs::path& directory, const Workspace& workspace) {
    std::error_code ignored; // The first failure is the one to report.
    if (!workspace.worktree.empty()) {
        fs::remove_all(workspace.worktree, ignored);
        ::rmdir(workspace.worktree.parent_path().c_str());
    }
    fs::remove_all(directory / treesName, ignored);
    fs::remove_all(directory / storeName, ignored);
}

Prepared prepareFrom(Request request, const Source& source, const Confine& confine) {
    request.directory = makeRunFolder(request.directory);
    Access access{source.paths(), {request.directory}};
    if (request.fork) {
        access.read.push_back(request.fork->workspace.store);
    }
    if (request.mode == Mode::Worktree) {
        access.write.push_back(source.commonFolder);
    }
    confine(access);
    Workspace workspace{.mode = request.mode,
                        .root = source.top,
                        .subdirectory = subdirectoryOf(request, source),
                        .repo = source.top,
                        .store = request.directory / storeName,
                        .base = source.head ? source.head->hex() : ""};
    try {
        Exposure exposure =
            (request.mode == Mode::InPlace ? prepareInPlace : prepareOwnTree)(request, source, workspace);
        return {workspace, std::move(exposure)};
    } catch (const std::exception& exception) {
        const Error error = explainFailure(exception, request.directory);
        removeHalfMade(request.directory, workspace);
        throw refused(error.what(), error.remedy());
    }
}

Prepared prepareFolder(const Request& request, const Confine& confine) {
    if (const std::optional<Source> source = openSource(request)) {
        return prepareFrom(request, *source, confine);
    }
    confine({});
    return {{.mode = Mode::InPlace,
             .root = request.source,
             .repo = request.source,
             .warnings = {"The folder is not in a git repository, so the run's changes are not recorded."}}};
}

Exposure preflightFolder(const Request& request, const Confine& confine) {
    const std::optional<Source> source = openSource(request);
    confine({source ? source->paths() : std::vector<std::string>(), {}});
    if (!source) {
        return {};
    }
    const fs::path subdirectory = subdirectoryOf(request, *source);
    if (request.mode == Mode::InPlace) {
        return findExposedInPlace(request, *source, subdirectory);
    }
    const std::vector<ChangedPath> changed = changesToTake(request, *source);
    forgetUserSettings();
    return findExposed(*source, subdirectory, makePlan(request, *source, changed, Oid::of));
}

} // namespace

Prepared prepare(const Request& request, const Confine& confine) {
    try {
        startLibgit2();
        Prepared prepared = prepareFolder(resolved(request), confine);
        std::vector<std::string>& warnings = prepared.workspace.warnings;
        if (request.mode == Mode::InPlace && !request.hide.empty()) {
            warnings.push_back("files.hide has no effect on a run in your own tree: the agent can read " +
                               namePaths(request.hide) + '.');
        }
        warnings.insert(warnings.end(), prepared.exposure.warnings.begin(), prepared.exposure.warnings.end());
        return prepared;
    } catch (const std::exception& exception) {
        const Error error = asError(exception);
        throw cannotStart(error.what(), error.remedy());
    }
}

Exposure preflight(const Request& request, const Confine& confine) {
    try {
        startLibgit2();
        return preflightFolder(resolved(request), confine);
    } catch (const std::exception& exception) {
        const Error error = asError(exception);
        throw cannotStart(error.what(), error.remedy());
    }
}

} // namespace nodgate::workspace
