#include "core/workspace/workspace.h"

#include "core/base/error.h"

#include <algorithm>
#include <array>

namespace nodgate::workspace {
namespace {

/// Covers the workspace object and the layout of its store.
constexpr int workspaceVersion = 1;
/// In the order of Mode.
constexpr std::array<std::string_view, 3> modeNames{"clone", "in_place", "worktree"};

} // namespace

Mode parseMode(std::string_view name) {
    const auto* found = std::ranges::find(modeNames, name);
    if (found == modeNames.end()) {
        throw badInput("unknown workspace mode \"" + std::string(name) + '"',
                       "Use clone, in_place or worktree.");
    }
    return static_cast<Mode>(found - modeNames.begin());
}

Json Workspace::toJson() const {
    return Json::object({{"version", workspaceVersion},
                         {"mode", modeNames.at(static_cast<std::size_t>(mode))},
                         {"root", root.string()},
                         {"subdirectory", subdirectory.string()},
                         {"repo", repo.string()},
                         {"store", store.string()},
                         {"base", base},
                         {"base_tree", baseTree},
                         {"head_tree", headTree},
                         {"start_commit", startCommit},
                         {"fork_tree", forkTree},
                         {"worktree", worktree.string()},
                         {"hide", Json::strings(hide)},
                         {"warnings", Json::strings(warnings)}});
}

Workspace Workspace::fromJson(const Json& json) {
    if (json["version"].integer() != workspaceVersion) {
        throw badInput("cannot read a workspace of version " + json["version"].dump(),
                       "Use the version of nodgate that started the run.");
    }
    return {.mode = parseMode(json["mode"].str()),
            .root = json["root"].str(),
            .subdirectory = json["subdirectory"].str(),
            .repo = json["repo"].str(),
            .store = json["store"].str(),
            .base = json["base"].str(),
            .baseTree = json["base_tree"].str(),
            .headTree = json["head_tree"].str(),
            .startCommit = json["start_commit"].str(),
            .forkTree = json["fork_tree"].str(),
            .worktree = json["worktree"].str(),
            .hide = json["hide"].toStrings(),
            .warnings = json["warnings"].toStrings()};
}

Request Request::fromJson(const Json& job) {
    Request request{.source = job["source"].str(),
                    .mode = parseMode(job["mode"].str()),
                    .directory = job["directory"].str(),
                    .hide = job["hide"].toStrings(),
                    .state = job["state"].str(),
                    .run = job["run"].str(),
                    .uncommitted = job["uncommitted"].boolean(),
                    .copy = job["copy"].toStrings()};
    if (const Json& fork = job["fork"]; !fork.isNull()) {
        request.fork = Fork{Workspace::fromJson(fork["workspace"]), fork["tree"].str()};
    }
    return request;
}

Json Exposure::toJson() const {
    Json files = Json::array();
    for (const File& file : exposed) {
        files.push(Json::object({{"path", file.path}, {"reason", file.reason}}));
    }
    return Json::object(
        {{"exposed", files}, {"fix", Json::strings(fix)}, {"warnings", Json::strings(warnings)}});
}

} // namespace nodgate::workspace
