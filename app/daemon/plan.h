#pragma once

#include "core/agents/profile.h"
#include "core/base/masker.h"
#include "core/policy/policy.h"
#include "core/store/store.h"
#include "runtimes/pty/pty.h"
#include "runtimes/runtime/runtime.h"

namespace nodgate::server {

/// The file in a run's folder that keeps Plan::settings.
constexpr const char* settingsFile = "settings.json";

struct BoundSecret {
    std::string env;
    std::string placeholder;
    std::string value;
    std::vector<std::string> hosts;
};

/// One repository of a run, with what the user's settings say for it.
struct Source {
    fs::path folder; ///< Any folder in it.
    std::vector<std::string> copy;
    std::string setup;
};

/// A request to start a run, checked and resolved: task, runtime and permissions. It holds real
/// secrets, so it lives in memory alone.
struct Plan {
    std::string name;
    std::string task;
    const agents::Profile* profile = nullptr;
    std::vector<std::string> command;
    fs::path program;

    const runtime::Runtime* runtime = nullptr;
    runtime::Options options;
    runtime::Environment userEnvironment;
    runtime::TerminalSize size;
    bool echo = true;

    std::vector<Source> sources;
    std::vector<std::string> caches; ///< Paths below the agent's home.
    bool uncommitted = false;
    bool disposable = false;
    Json fork; ///< `{from, tree, workspaces}`, or null.

    std::string policyName;
    policy::Policy policy;
    std::string trust; ///< The policy's extra roots, as PEM.
    std::vector<BoundSecret> secrets;
    bool unattended = false;

    Json settings; ///< The params that a resumed or forked run starts from.
    std::vector<std::string> warnings;

    /// Reads the params of run.start. Throws where anything is wrong, before anything is made.
    /// `inForce` stands in for the policy that they name.
    static Plan from(const Json& params, const Paths& paths, std::optional<policy::Policy> inForce = {});

    Masker masker() const;
    Json controls() const;

    /// The git worker's `prepare` message for each repository.
    Json::Array workspaceRequests(const std::string& run, const Paths& paths) const;
    /// One shell command that sets up every repository.
    std::string setupCommand(const std::vector<runtime::Tree>& trees) const;
    /// Throws where the policy would hide something that these workspaces hold already.
    void requireSameHiding(const Json::Array& workspaces) const;
};

/// Fills in the plan's repositories and options, from `params` and the user's repositories.yaml.
void planWorkspaces(Plan& plan, const Json& params, const Paths& paths);

/// The policy that a run's record names.
policy::Policy storedPolicy(store::Store& store, const Json& record);
/// Masks those of the policy's secrets that the environment holds.
Masker maskerFor(const policy::Policy& policy, const runtime::Environment& environment);
/// The members `rows` and `cols`, within limits.
runtime::TerminalSize sizeFromJson(const Json& params);

} // namespace nodgate::server
