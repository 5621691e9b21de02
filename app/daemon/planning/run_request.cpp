#include "app/daemon/planning/run_request.h"

#include "app/daemon/environment.h"
#include "core/base/digest.h"

namespace nodgate::server {
namespace {

std::vector<fs::path> expandAll(const std::vector<std::string>& paths,
                                const runtime::Environment& environment) {
    std::vector<fs::path> expanded;
    expanded.reserve(paths.size());
    for (const std::string& path : paths) {
        expanded.push_back(expandHome(path, environment));
    }
    return expanded;
}

/// Each repository has caches of its own, apart from the user's, so a run can spoil only those.
std::vector<runtime::Cache> cachesOf(const Plan& plan, const Paths& paths, const std::string& repository) {
    std::vector<runtime::Cache> caches;
    for (const std::string& belowHome : plan.caches) {
        const fs::path folder = cacheFolder(paths, repository) / sha256Hex(belowHome).substr(0, 8);
        makePrivateDirectory(folder);
        fs::last_write_time(folder.parent_path(), fs::file_time_type::clock::now()); // For retention.
        caches.push_back({folder, belowHome});
    }
    return caches;
}

/// A listed path shows the user's own files, where nothing is hidden.
void requireHidingHolds(const Plan& plan, const runtime::Request& request) {
    if (plan.policy.files.hide.empty() || !plan.runtime->isolated()) {
        return;
    }
    for (const auto* listed : {&request.readable, &request.writable}) {
        for (const fs::path& path : *listed) {
            const fs::path real = fs::weakly_canonical(path);
            for (const runtime::Tree& tree : request.trees) {
                if (isWithin(tree.repository, real) || isWithin(real, tree.repository)) {
                    throw cannotStart(
                        "mounting " + path.string() + " could show what files.hide hides in " +
                            tree.repository.string(),
                        "Name a path apart from the repository, or bring files in with --copy.");
                }
            }
        }
    }
}

} // namespace

fs::path cacheFolder(const Paths& paths, const std::string& repository) {
    return paths.data / "caches" / sha256Hex(repository).substr(0, 16);
}

runtime::Request requestFor(const Plan& plan, const Paths& paths, Run& run) {
    const Json::Array& workspaces = run.workspaces().all();
    runtime::Request request;
    request.state = paths;
    request.userEnvironment = plan.userEnvironment;
    request.run = run.id();
    request.directory = run.folder().path();
    for (const Json& workspace : workspaces) {
        request.trees.push_back({workspace["repo"].str(), workspace["root"].str()});
    }
    request.subdirectory = workspaces.at(0)["subdirectory"].str();
    request.readable = expandAll(plan.policy.files.read, plan.userEnvironment);
    request.writable = expandAll(plan.policy.files.write, plan.userEnvironment);
    requireHidingHolds(plan, request);
    request.caches = cachesOf(plan, paths, workspaces[0]["repo"].str());
    request.program = plan.program;
    request.mountProgram = plan.profile != nullptr && plan.program.is_absolute();
    request.toolchain = plan.toolchain;
    request.mounts = plan.mounts;
    request.shares = plan.shares;
    request.options = plan.options;
    request.options.setup = plan.setupCommand(request.trees);
    return request;
}

} // namespace nodgate::server
