#include "app/git/review_jobs.h"

#include "core/base/error.h"

namespace nodgate::review {
namespace {

Json fileToJson(const ChangedFile& file) {
    Json flags = Json::array();
    for (const Flag& flag : file.flags) {
        flags.push(Json::object({{"kind", flag.kind}, {"reason", flag.reason}}));
    }
    return Json::object({{"path", file.path},
                         {"old_path", file.oldPath},
                         {"status", file.status},
                         {"added", file.added},
                         {"removed", file.removed},
                         {"binary", file.binary},
                         {"old_mode", file.oldMode},
                         {"mode", file.mode},
                         {"flags", std::move(flags)}});
}

} // namespace

rpc::Message diffJob(const Json& job, const Confine& confine) {
    Changes changes =
        diff(Workspace::fromJson(job["workspace"]), {job["tree"].str(), job["prefix"].str()}, confine);
    Json files = Json::array();
    for (const ChangedFile& file : changes.files) {
        files.push(fileToJson(file));
    }
    Json head = Json::object({{"tree", changes.tree}, {"warnings", Json::strings(changes.warnings)}});
    if (head.set("files", std::move(files)).dump().size() > rpc::maxHeadBytes / 2) {
        throw refused("the list of changed files is larger than the limit of " +
                          std::to_string(rpc::maxHeadBytes >> 21) + " MiB",
                      "Delete generated files from the workspace, or list them in .gitignore there.");
    }
    return {std::move(head), std::move(changes.patch)};
}

rpc::Message checkpointJob(const Json& job, const Confine& confine) {
    constexpr std::size_t mostNamed = 20;
    Checkpoint taken = checkpoint(Workspace::fromJson(job["workspace"]), job["since"].str(), confine);
    taken.touched.resize(std::min(taken.touched.size(), mostNamed));
    return {Json::object({{"tree", taken.tree},
                          {"changed_files", taken.changedFiles},
                          {"touched", Json::strings(taken.touched)},
                          {"other_work", Json::strings(taken.otherWork)},
                          {"warnings", Json::strings(taken.warnings)}})};
}

rpc::Message restoreJob(const Json& job, const Confine& confine) {
    const Restored restored = restore(Workspace::fromJson(job["workspace"]), job["tree"].str(), confine);
    return {Json::object({{"changed_files", restored.changedFiles},
                          {"previous_tree", restored.previousTree},
                          {"warnings", Json::strings(restored.warnings)}})};
}

rpc::Message landJob(const Json& job, const Confine& confine) {
    const LandRequest request{.tree = job["tree"].str(),
                              .branch = job["branch"].str(),
                              .files = job["files"].toStrings(),
                              .squash = job["squash"].boolean(),
                              .message = job["message"].str(),
                              .onto = job["onto"].str(),
                              .dryRun = job["dry_run"].boolean(),
                              .timeMs = job["time_ms"].integer(),
                              .expectedCommit = job["expect"].str()};
    const Landed landed = land(Workspace::fromJson(job["workspace"]), request, confine);
    return {Json::object({{"branch", request.branch},
                          {"commit", landed.commit},
                          {"commits", landed.commits},
                          {"warnings", Json::strings(landed.warnings)}})};
}

rpc::Message removeJob(const Json& job, const Confine& confine) {
    RemoveRequest request{.directory = job["directory"].str(), .keepStore = job["keep_store"].boolean()};
    for (const Json& workspace : job["workspaces"].items()) {
        request.workspaces.push_back(Workspace::fromJson(workspace));
    }
    remove(request, confine);
    return {Json::object()};
}

} // namespace nodgate::review
