// The part of a plan that says where the agent works.

#include "app/daemon/environment.h"
#include "app/daemon/planning/plan.h"
#include "app/daemon/workspaces/workspaces.h"
#include "core/base/text.h"
#include "core/supervisor/workspace_settings.h"

#include <algorithm>

namespace nodgate::server {
namespace {

constexpr std::size_t mostRepositories = 16;

void addNew(std::vector<std::string>& list, const std::vector<std::string>& more) {
    for (const std::string& item : more) {
        if (std::ranges::count(list, item) == 0) {
            list.push_back(item);
        }
    }
}

fs::path placedPath(const Plan& plan, const Json& params, const std::string& path) {
    return (params["cwd"].str() / expandHome(path, plan.userEnvironment)).lexically_normal();
}

fs::path sourceFolder(const fs::path& given) {
    if (std::error_code ignored; !fs::is_directory(given, ignored)) {
        throw cannotStart("there is no folder " + given.string(), "Check the repository's path.");
    }
    return fs::canonical(given);
}

/// Lists add up; a single value is kept from the first `settings` that has it.
void applySettings(Plan& plan, const Json& settings, const Json& params) {
    runtime::Options& options = plan.options;
    if (options.image.empty() && (&settings == &params || !plan.runtime->usesHostPrograms())) {
        options.image = settings["image"].str();
    }
    if (options.remote.empty() && plan.runtime->elsewhere() && !settings["remote"].str().empty()) {
        options.remote = settings["remote"].str();
        plan.settings.set("remote", options.remote);
    }
    if (options.cpus == 0 && !settings["cpus"].str().empty()) {
        options.cpus = supervisor::parseCpus(settings["cpus"].str());
    }
    if (options.memoryBytes == 0 && !settings["memory"].str().empty()) {
        options.memoryBytes = supervisor::parseMemory(settings["memory"].str());
    }
    for (const std::string& text : settings["publish"].toStrings()) {
        const auto [host, inside] = supervisor::parsePublishedPort(text);
        if (std::ranges::count(options.ports, inside, &runtime::Port::inside) == 0) {
            options.ports.push_back({host, inside});
        }
    }
    for (const std::string& cache : settings["cache"].toStrings()) {
        addNew(plan.caches, {supervisor::parseCache(cache)});
    }
    // These three become part of the policy, so that its version covers them.
    policy::Files& files = plan.policy.files;
    addNew(files.hide, settings["hide"].toStrings());
    for (const std::string& path : settings["read"].toStrings()) {
        addNew(files.read, {placedPath(plan, params, path)});
    }
    for (const std::string& path : settings["write"].toStrings()) {
        addNew(files.write, {placedPath(plan, params, path)});
    }
}

} // namespace

void planWorkspaces(Plan& plan, const Json& params, const Paths& paths) {
    const std::string persistence = toLower(params["persistence"].str());
    if (!persistence.empty() && persistence != "disposable" && persistence != "resumable") {
        throw badInput("there is no persistence \"" + persistence + "\"",
                       "Use resumable or disposable; --fork starts from a snapshot.");
    }
    plan.disposable = persistence == "disposable";
    plan.uncommitted = params["uncommitted"].boolean();

    std::vector<std::string> repos = params["repos"].toStrings();
    if (repos.size() > mostRepositories) {
        throw badInput("a run takes " + std::to_string(mostRepositories) + " repositories at most",
                       "Mount the others with --read.");
    }
    repos.resize(std::max<std::size_t>(repos.size(), 1), ".");
    const policy::Files before = plan.policy.files;
    applySettings(plan, params, params);
    Json folders = Json::array();
    for (const std::string& repo : repos) {
        Source& source = plan.sources.emplace_back(Source{sourceFolder(placedPath(plan, params, repo))});
        const Json saved = supervisor::repositorySettings(paths.config / "repositories.yaml", source.folder,
                                                          runtime::valueOf(plan.userEnvironment, "HOME"));
        applySettings(plan, saved, params);
        source.copy = params["copy"].toStrings();
        addNew(source.copy, saved["copy"].toStrings());
        source.setup = plan.sources.size() == 1 && !params["setup"].str().empty() ? params["setup"].str()
                                                                                  : saved["setup"].str();
        folders.push(source.folder.string());
    }
    plan.settings.set("repos", folders);
    if (const policy::Files& files = plan.policy.files;
        files.hide != before.hide || files.read != before.read || files.write != before.write) {
        // Read again, which holds what was added to the rules of a policy file.
        plan.policy.files = policy::parse(policy::canonicalText(plan.policy), "the run's options").files;
    }

    plan.options.setup = plan.sources.front().setup;
    plan.runtime->configure(plan.options, plan.sources.front().folder, plan.userEnvironment, plan.warnings);
    plan.sources.front().setup = plan.options.setup;
    if (!plan.runtime->isolated() && !std::exchange(plan.caches, {}).empty()) {
        plan.warnings.emplace_back("The agent has your own home, and so your own caches.");
    }
    if (params["already_set_up"].boolean()) {
        for (Source& source : plan.sources) {
            source.setup.clear();
        }
    }
}

Json::Array Plan::workspaceRequests(const std::string& run, const Paths& paths) const {
    Json::Array requests;
    for (const Source& source : sources) {
        Json request = Json::object({{"source", source.folder.string()},
                                     {"run", run},
                                     {"state", paths.data.string()},
                                     {"mode", runtime->workspaceMode()},
                                     {"hide", Json::strings(policy.files.hide)},
                                     {"copy", Json::strings(source.copy)},
                                     {"uncommitted", uncommitted && fork.isNull()}});
        if (!fork.isNull()) {
            request.set("fork", Json::object({{"workspace", fork["workspaces"].items().at(requests.size())},
                                              {"tree", treePart(fork["tree"].str(), requests.size())}}));
        }
        requests.push_back(std::move(request));
    }
    return requests;
}

std::string Plan::setupCommand(const std::vector<runtime::Tree>& trees) const {
    std::vector<std::string> steps;
    for (std::size_t index = 0; index < sources.size(); ++index) {
        const fs::path& tree = trees.at(index).workspace;
        const fs::path inside = runtime->isolated() ? "/workspace" / tree.filename() : tree;
        if (!sources[index].setup.empty()) {
            steps.push_back("(cd " + shellQuoted(inside.native()) + " && exec /bin/sh -c " +
                            shellQuoted(sources[index].setup) + ")");
        }
    }
    return join(steps, " && ");
}

void Plan::requireSameHiding(const Json::Array& workspaces) const {
    for (const Json& workspace : workspaces) {
        for (const std::string& pattern : policy.files.hide) {
            if (runtime->workspaceMode() != "in_place" &&
                std::ranges::count(workspace["hide"].toStrings(), pattern) == 0) {
                throw cannotStart("the policy hides \"" + pattern +
                                      "\", which the earlier run's files were made without hiding",
                                  "Start a new run under this policy.");
            }
        }
    }
}

} // namespace nodgate::server
