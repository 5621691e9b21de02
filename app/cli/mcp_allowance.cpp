#include "app/cli/mcp_allowance.h"

#include "core/base/digest.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/identity/registry.h"
#include "core/policy/embedded.h"
#include "core/rpc/client.h"
#include "core/workflow/definition.h"

#include <algorithm>

namespace nodgate::cli {
namespace {

std::string policyDigest(const std::string& name, const fs::path& base) {
    return sha256Hex(policy::canonicalText(policy::load(name, base)));
}

/// With the policies and the profiles' files that it names, since they say what its nodes may do.
std::string workflowDigest(const fs::path& file) {
    const auto expanded = [](const std::string& name) {
        return name.starts_with("~/") ? environmentValue("HOME") + name.substr(1) : name;
    };
    Json parts = Json::array({readFile(file, yaml::maxBytes)});
    const auto addPolicy = [&](const yaml::Node& place) {
        if (place) {
            parts.push(place.isMap() ? policy::canonicalText(policy::read(place, file))
                                     : policyDigest(expanded(place.string()), file.parent_path()));
        }
    };
    const auto definition = workflow::Definition::parse(parts.items().front().str(), file);
    addPolicy(definition.ceiling);
    for (const workflow::Node& node : definition.nodes) {
        addPolicy(node.policy);
        if (const std::string& agent = node.settings["agent"].str();
            agent.find_first_of("/.") != std::string::npos) {
            parts.push(readFile(file.parent_path() / expanded(agent), yaml::maxBytes));
        }
    }
    return sha256Hex(parts.dump());
}

std::string pinnedNames(const std::map<std::string, std::string>& pins) {
    std::vector<std::string> names(pins.size());
    std::ranges::transform(pins, names.begin(), [](const auto& pin) { return pin.first; });
    return names.empty() ? "none" : join(names, ", ");
}

Error notAllowed(const std::string& what, const std::string& wanted, const std::string& flag) {
    return refused("the " + what + " " + yaml::cited(wanted) + " is not allowed here",
                   "Only the user can allow it, by starting `nodgate mcp serve` with " + flag + ".");
}

Error changedSinceStart(const std::string& file) {
    return refused(file + ", or a file that it names, has changed since the user allowed it",
                   "The user allows it as it is now by starting `nodgate mcp serve` again.");
}

} // namespace

Allowance::Allowance(const Arguments& arguments)
    : m_remotes(arguments.values("allow-remote")), m_policy(arguments.value("policy", "balanced")),
      m_identity(arguments.value("identity")), m_image(arguments.value("image")) {
    if (!m_identity.empty()) {
        identity::Registry(Paths::fromEnvironment()).usable(m_identity);
    }
    for (const std::string& folder : arguments.values("repo")) {
        if (!fs::is_directory(folder)) {
            throw badInput("--repo " + folder + " is not a folder",
                           "Name a repository, or a folder of them.");
        }
        m_repositories.push_back(fs::canonical(folder));
    }
    // Desktop programs start their servers in the home or in /, which nobody means to hand over.
    const std::string home = environmentValue("HOME");
    if (m_repositories.empty() && !isWithin(fs::weakly_canonical(home.empty() ? "/" : home), m_cwd)) {
        m_repositories.push_back(m_cwd);
    }
    for (const std::string& name : arguments.values("allow-runtime")) {
        const std::vector<std::string> known{"sandbox", "container", "remote", "browser", "worktree", "host"};
        if (std::ranges::count(known, toLower(name)) == 0) {
            throw badInput("there is no runtime " + yaml::cited(name), yaml::suggestion(name, known));
        }
        m_runtimes.push_back(toLower(name));
    }
    const bool named = std::ranges::count(m_runtimes, "remote") > 0;
    if (named && m_remotes.empty()) {
        throw badInput("the remote runtime is allowed, but no machine is",
                       "Name each with --allow-remote TARGET.");
    }
    if (!named && !m_remotes.empty()) {
        m_runtimes.emplace_back("remote");
    }
    std::vector<std::string> policies = arguments.values("allow-policy");
    policies.push_back(m_policy);
    if (!arguments.has("policy")) {
        policies.emplace_back("strict");
    }
    for (const std::string& name : policies) {
        m_policies[name] = policyDigest(name, m_cwd);
    }
    for (const std::string& file : arguments.values("allow-workflow")) {
        const fs::path path = fs::weakly_canonical(m_cwd / file);
        m_workflows[path] = workflowDigest(path);
    }
}

std::string Allowance::words() const {
    return "Repositories: " +
           (m_repositories.empty() ? "none" : join({m_repositories.begin(), m_repositories.end()}, ", ")) +
           ". Runtimes: " + join(m_runtimes, ", ") +
           (m_remotes.empty() ? "" : ". Remote targets: " + join(m_remotes, ", ")) +
           ". Policies: " + pinnedNames(m_policies) + " (by default " + m_policy +
           "). Workflows: " + pinnedNames(m_workflows) + ".";
}

fs::path Allowance::repository(const std::string& wanted) const {
    std::error_code unknown;
    fs::path folder = wanted.empty() && !m_repositories.empty() ? m_repositories.front()
                                                                : fs::canonical(m_cwd / wanted, unknown);
    if (unknown ||
        std::ranges::none_of(m_repositories, [&](const fs::path& top) { return isWithin(folder, top); })) {
        throw notAllowed("folder", (m_cwd / wanted).lexically_normal(), "--repo DIR");
    }
    // A run takes the repository that its folder lies in, and a `.git` file could name any other.
    for (fs::path each = folder; std::ranges::count(m_repositories, each) == 0; each = each.parent_path()) {
        if (const auto entry = fs::symlink_status(each / ".git");
            fs::exists(entry) && !fs::is_directory(entry)) {
            throw notAllowed("linked repository", each, "--repo DIR");
        }
    }
    return folder;
}

std::string Allowance::policy(const std::string& wanted) const {
    const auto pin = m_policies.find(wanted.empty() ? m_policy : wanted);
    if (pin == m_policies.end()) {
        throw notAllowed("policy", wanted, "--allow-policy FILE|PRESET");
    }
    if (policyDigest(pin->first, m_cwd) != pin->second) {
        throw changedSinceStart(pin->first);
    }
    return pin->first;
}

/// A target gets the repository, and is reached with the user's own credentials.
std::string Allowance::remote(const std::string& runtime, const std::string& wanted) const {
    if (wanted.empty()) {
        return runtime == "remote" ? m_remotes.front() : "";
    }
    if (std::ranges::count(m_remotes, wanted) == 0) {
        throw notAllowed("target", wanted, "--allow-remote TARGET");
    }
    if (runtime != "remote") {
        throw badInput("`remote` does not apply to the " + runtime + " runtime",
                       "Leave it out, or make `runtime` remote.");
    }
    return wanted;
}

Json Allowance::commonParams(const Json& call) const {
    return Json::object({{"cwd", m_cwd.string()},
                         {"env", rpc::environmentToJson()},
                         {"unattended", call["unattended"].boolean()},
                         {"traceparent", environmentValue("TRACEPARENT")}});
}

Json Allowance::runParams(const Json& call) const {
    const std::string runtime = call.has("runtime") ? toLower(call["runtime"].str()) : m_runtimes.front();
    if (std::ranges::count(m_runtimes, runtime) == 0) {
        throw notAllowed("runtime", runtime, "--allow-runtime NAME");
    }
    const std::string& agent = call["agent"].str();
    const std::string& command = call["command"].str();
    if (agent.empty() == command.empty()) {
        throw badInput("a run has an agent or a command", "Give one of the two.");
    }
    // A profile's file can add hosts, secrets and mounts.
    if (agent.find_first_of("/.~") != std::string::npos) {
        throw badInput("the agent must be a profile's name, and not a file", "`nodgate agents` lists them.");
    }
    Json params = commonParams(call);
    // Through a shell, since a program that is named by its path is brought into the sandbox.
    params.set("command", command.empty() ? Json::array() : Json::array({"sh", "-c", command}));
    params.set("agent", agent).set("task", call["task"].str()).set("name", call["name"].str());
    params.set("runtime", runtime).set("policy", policy(call["policy"].str()));
    params.set("repos", Json::array({repository(call["repo"].str()).string()}));
    const std::string target = remote(runtime, call["remote"].str());
    const bool hasImage = runtime == "container" || (!target.empty() && !toLower(target).starts_with("ssh:"));
    params.set("identity", m_identity).set("remote", target).set("image", hasImage ? m_image : "");
    return params.set("mcp", call["mcp"].boolean()).set("headless", true);
}

Json Allowance::workflowParams(const Json& call) const {
    std::error_code unknown;
    const auto pin = m_workflows.find(fs::weakly_canonical(m_cwd / call["file"].str(), unknown));
    if (pin == m_workflows.end()) {
        throw notAllowed("workflow", call["file"].str(), "--allow-workflow FILE");
    }
    if (workflowDigest(pin->first) != pin->second) {
        throw changedSinceStart(pin->first);
    }
    return commonParams(call).set("file", pin->first);
}

} // namespace nodgate::cli
