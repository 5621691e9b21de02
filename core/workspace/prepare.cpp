#include "core/base/error.h"
#include "core/workspace/clone.h"
#include "core/workspace/in_place.h"
#include "core/workspace/notes.h"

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

/// A policy's author may write "./.env". To git that matches nothing, which here would expose it.
std::vector<std::string> hidePatterns(std::vector<std::string> patterns) {
    for (std::string& pattern : patterns) {
        if (pattern.starts_with("./")) {
            pattern.erase(0, 1);
        } else if (pattern.starts_with('#')) {
            pattern.insert(0, 1, '\\');
        }
    }
    return patterns;
}

void warnOfUncommittedWork(const Source& source, std::vector<std::string>& warnings) {
    const std::optional<std::vector<std::string>> paths = source.uncommittedPaths();
    if (!paths) {
        warnings.emplace_back("Uncommitted changes, if there are any, are not copied into the run.");
    } else if (!paths->empty()) {
        warnings.push_back("Uncommitted changes are not copied into the run: " + namePaths(*paths) +
                           ". Commit what the agent should see.");
    }
}

void prepareClone(const Request& request, const Source& source, Workspace& workspace) {
    warnOfUncommittedWork(source, workspace.warnings);
    forgetUserSettings();
    const fs::path name = source.isBare() ? source.top.stem() : source.top.filename();
    workspace.root =
        workspace.store.parent_path() / treesName / (name.empty() || name == ".git" ? "repo" : name);
    workspace.hide = hidePatterns(request.hide);
    makeClone(source, Store::create(workspace.store), workspace);

    const fs::path start = workspace.root / workspace.subdirectory;
    std::error_code missing;
    if (!workspace.subdirectory.empty() &&
        (fs::canonical(start, missing) != start || !fs::is_directory(start))) {
        workspace.warnings.push_back("The clone has no folder " + namePaths({workspace.subdirectory}) +
                                     ", so the agent starts at its top.");
        workspace.subdirectory.clear();
    }
}

void prepareInPlace(const Request& request, const Source& source, Workspace& workspace) {
    forgetUserSettings();
    const bool useState =
        !request.state.empty() && !isWithin(source.top, fs::weakly_canonical(request.state));
    const fs::path state = useState ? fs::weakly_canonical(request.state) : workspace.store.parent_path();
    recordStart(source, Store::create(workspace.store), state, workspace);
}

Workspace prepareFrom(const Request& request, const fs::path& folder, const Source& source,
                      const Confine& confine) {
    const fs::path directory = makeRunFolder(request.directory);
    confine({source.paths(), {directory}});
    Workspace workspace{.mode = request.mode,
                        .root = source.top,
                        .repo = source.top,
                        .store = directory / storeName,
                        .base = source.head ? source.head->hex() : ""};
    if (folder != source.top && isWithin(folder, source.top) && !isWithin(folder, source.gitFolder)) {
        workspace.subdirectory = folder.lexically_relative(source.top);
    }
    try {
        (request.mode == Mode::Clone ? prepareClone : prepareInPlace)(request, source, workspace);
    } catch (const std::exception&) {
        std::error_code ignored; // The first failure is the one to report.
        fs::remove_all(directory / treesName, ignored);
        fs::remove_all(directory / storeName, ignored);
        throw;
    }
    return workspace;
}

Workspace prepareFolder(const Request& request, const Confine& confine) {
    const fs::path folder = resolveSource(request.source);
    const std::optional<Source> source = Source::find(folder);
    if (source && (request.mode == Mode::Clone || !source->isBare())) {
        return prepareFrom(request, folder, *source, confine);
    }
    if (request.mode == Mode::Clone) {
        throw refused(folder.string() + " is not in a git repository",
                      "Run `git init` there and commit, or name a repository with --repo.");
    }
    confine({});
    return {.mode = Mode::InPlace,
            .root = folder,
            .repo = folder,
            .warnings = {"The folder is not in a git repository, so the run's changes are not recorded."}};
}

} // namespace

Workspace prepare(const Request& request, const Confine& confine) {
    try {
        startLibgit2();
        Workspace workspace = prepareFolder(request, confine);
        if (request.mode == Mode::InPlace && !request.hide.empty()) {
            workspace.warnings.push_back(
                "files.hide has no effect on a run in your own tree: the agent can read " +
                namePaths(request.hide) + '.');
        }
        return workspace;
    } catch (const std::exception& exception) {
        const Error error = asError(exception);
        throw cannotStart(error.what(), error.remedy());
    }
}

} // namespace nodgate::workspace
