#pragma once

#include "app/daemon/planning/permissions.h"
#include "core/agents/profile.h"
#include "core/tracing/span.h"
#include "runtimes/pty/pty.h"
#include "runtimes/runtime/runtime.h"

namespace nodgate::skills {
struct Skill;
} // namespace nodgate::skills

namespace nodgate::server {

class HeadStart;

/// The file in a run's folder that keeps Plan::settings.
constexpr const char* settingsFile = "settings.json";

/// The sockets of a wrapped MCP server: client to guard, and guard to server.
struct Stdio {
    Fd client;
    Fd guardEnd;
    Fd serverEnd;
    std::string pinKey; ///< What its tools' definitions are kept under.
};

/// One repository of a run, with what the user's settings say for it.
struct Source {
    fs::path folder; ///< Any folder in it.
    std::vector<std::string> copy;
    std::string setup;
};

/// A request to start a run, checked and resolved: task, runtime and permissions. It holds real
/// secrets, so it lives in memory alone.
struct Plan : Permissions {
    std::string name;
    std::string task;
    std::shared_ptr<const agents::Profile> profile;
    const agents::HookSetup* hooks = nullptr; ///< The profile's, where they can work in this run.
    const agents::HookSetup* tools = nullptr; ///< The same for nodgate's MCP server, where it is wanted.
    const agents::HookSetup* browserTools = nullptr; ///< The same for Playwright MCP.
    std::vector<std::string> playwright; ///< What starts that in a run with a browser, where it is installed.
    std::vector<std::string> command;
    fs::path program;
    std::vector<fs::path> toolchain;              ///< As in runtime::Request.
    std::map<std::string, std::string> mounts;    ///< The same.
    std::map<std::string, std::string> userFiles; ///< The user's settings, by path below the agent's home.
    std::vector<std::shared_ptr<const skills::Skill>> skills;

    const runtime::Runtime* runtime = nullptr;
    runtime::Options options;
    runtime::Environment userEnvironment;
    runtime::TerminalSize size;
    bool echo = true;

    std::shared_ptr<HeadStart> headStart; ///< Set while a workspace is made for it.
    std::shared_ptr<Stdio> stdio;         ///< Set for a wrapped MCP server, which has no repository.
    std::vector<Source> sources;
    std::vector<std::string> caches; ///< Paths below the agent's home.
    bool uncommitted = false;
    bool disposable = false;
    Json fork;         ///< `{from, tree, workspaces}`, or null.
    bool bare = false; ///< It works in an empty folder, in place of a repository.
    std::vector<runtime::Share> shares;
    runtime::Environment variables; ///< Further ones for the agent.
    Json step;                      ///< `{workflow, node, inputs}` for a node of a workflow, or null.

    runtime::Environment canaries;
    std::int64_t threatScore = 0; ///< What a resumed run had reached.
    bool unattended = false;

    std::string identity;
    std::string identityKey;            ///< Empty for a default identity that is still to be made.
    trust::Requirement required;        ///< Besides what the policy requires.
    std::optional<tracing::Span> trace; ///< Its own span, where it is traced.

    Json settings; ///< The params that a resumed or forked run starts from.
    std::vector<std::string> warnings;

    /// Reads the params of run.start. Throws where anything is wrong, before anything is made.
    /// `inForce` stands in for the policy that they name.
    static Plan from(const Json& params, const Paths& paths, std::optional<policy::Policy> inForce = {});

    Json controls(const Permissions& permissions) const;

    /// The git worker's `prepare` message for each repository.
    Json::Array workspaceRequests(const std::string& run, const Paths& paths) const;
    /// One shell command that sets up every repository.
    std::string setupCommand(const std::vector<runtime::Tree>& trees) const;
    /// Throws where the policy would hide something that these workspaces hold already.
    void requireSameHiding(const Json::Array& workspaces) const;
};

/// Fills in the plan's profile, program and command, and what they need.
void planAgent(Plan& plan, const Json& params, const Paths& paths);
/// Fills in the plan's repositories and options, from `params` and the user's repositories.yaml.
void planWorkspaces(Plan& plan, const Json& params, const Paths& paths);

/// Whether a param is "", [] or false, which is how clients leave one out.
bool isBlank(const Json& param);
/// The members `rows` and `cols`, within limits.
runtime::TerminalSize sizeFromJson(const Json& params);

} // namespace nodgate::server
