#include "core/workspace/workspace.h"

#include "core/base/error.h"

namespace nodgate::workspace {
namespace {

/// Covers the workspace object and the layout of its store.
constexpr int workspaceVersion = 1;

} // namespace

Mode parseMode(std::string_view name) {
    if (name != "clone" && name != "in_place") {
        throw badInput("unknown workspace mode \"" + std::string(name) + '"', "Use clone or in_place.");
    }
    return name == "clone" ? Mode::Clone : Mode::InPlace;
}

Json Workspace::toJson() const {
    return Json::object({{"version", workspaceVersion},
                         {"mode", mode == Mode::Clone ? "clone" : "in_place"},
                         {"root", root.string()},
                         {"subdirectory", subdirectory.string()},
                         {"repo", repo.string()},
                         {"store", store.string()},
                         {"base", base},
                         {"base_tree", baseTree},
                         {"hide", Json::strings(hide)},
                         {"readable", Json::strings(readable)},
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
            .hide = json["hide"].toStrings(),
            .readable = json["readable"].toStrings(),
            .warnings = json["warnings"].toStrings()};
}

Json ChangedFile::toJson() const {
    return Json::object({{"path", path},
                         {"old_path", oldPath},
                         {"status", status},
                         {"added", added},
                         {"removed", removed},
                         {"binary", binary}});
}

} // namespace nodgate::workspace
