// From a node of a workflow to the plan of its run.

#include "app/daemon/workflows/workflow_plan.h"

#include "app/daemon/environment.h"
#include "app/daemon/planning/runtimes.h"
#include "core/base/text.h"
#include "core/policy/ceiling.h"
#include "core/policy/embedded.h"
#include "core/workflow/briefing.h"

#include <algorithm>

namespace nodgate::server {
namespace {

bool liesInRepository(const fs::path& folder) {
    std::error_code ignored;
    for (fs::path top = fs::weakly_canonical(folder, ignored); top.has_relative_path();
         top = top.parent_path()) {
        if (fs::is_regular_file(top / ".git", ignored) || fs::exists(top / ".git/HEAD", ignored)) {
            return true;
        }
    }
    return false;
}

} // namespace

WorkflowPlan::WorkflowPlan(std::shared_ptr<const WorkflowSource> source, const Services& services,
                           Json environment)
    : m_source(std::move(source)), m_services(services), m_environment(std::move(environment)) {}

fs::path WorkflowPlan::placed(const std::string& path) const {
    return m_source->file.parent_path() / expandHome(path, {{"HOME", m_environment["HOME"].str()}});
}

WorkflowPlan::NamedPolicy WorkflowPlan::readPolicy(const yaml::Node& place) const {
    if (place.isMap()) {
        policy::Policy read = policy::read(place, m_source->file);
        return {inlinePolicyName(read), std::move(read)};
    }
    const std::string name = place ? place.string() : "balanced";
    try {
        return {name, policy::load(name.starts_with('~') ? placed(name).string() : name,
                                   m_source->file.parent_path())};
    } catch (const Error& error) {
        throw place.error(error.what(), error.remedy());
    }
}

const WorkflowPlan::NamedPolicy& WorkflowPlan::policyOf(const workflow::Node& node) {
    const workflow::Definition& definition = m_source->definition;
    const yaml::Node& place = node.policy || !definition.ceiling ? node.policy : definition.ceiling;
    const std::string key = !place ? "" : place.isMap() ? "at " + place.path() : "named " + place.string();
    if (!m_policies.contains(key)) {
        NamedPolicy own = readPolicy(place);
        if (definition.ceiling) {
            policy::addCeiling(own.policy, "workflow " + definition.name,
                               readPolicy(definition.ceiling).policy);
        }
        m_policies.emplace(key, std::move(own));
    }
    return m_policies.at(key);
}

Plan WorkflowPlan::planWith(const workflow::Node& node, Json params) {
    for (const auto& [key, value] : node.settings.members()) {
        if (!params.has(key) && key != "repo") {
            params.set(key, value);
        }
    }
    if (node.requirement != trust::Requirement()) {
        params.set("require", node.requirement.toJson());
    }
    const std::string& repo = node.settings["repo"].str();
    const bool none = equalsIgnoringCase(repo, "none");
    const fs::path folder = none || repo.empty() ? m_source->cwd : placed(repo);
    const NamedPolicy& named = policyOf(node);
    params.set("name", m_source->definition.name + "/" + node.name).set("policy", named.name);
    params.set("repos", Json::array({folder.string()})).set("cwd", m_source->file.parent_path().string());
    params.set("env", m_environment).set("headless", true).set("quiet", true).set("mcp", true);
    Plan plan = Plan::from(params, m_services.paths, named.policy);
    plan.bare = none || (plan.runtime->workspaceMode() != "in_place" && !liesInRepository(folder));
    if (plan.bare && !none && !repo.empty()) {
        throw badInput(folder.lexically_normal().string() + " is not in a git repository",
                       "Run `git init` there and commit, or write `repo: none` for an empty folder.");
    }
    const auto hasInputs = [](const workflow::Node& each) { return !each.inputs.empty(); };
    if (!plan.runtime->isolated() && std::ranges::any_of(m_source->definition.nodes, hasInputs)) {
        plan.warnings.emplace_back("Outside a sandbox, only its own good will keeps the agent from changing "
                                   "the workflow's inputs, or reading the keys that sign approvals.");
    }
    return plan;
}

Plan WorkflowPlan::planFor(const workflow::Node& node, Json params, const fs::path& inputs,
                           const fs::path& outputs) {
    const bool isolated = runtimeNamed(node.settings["runtime"].str()).isolated();
    const fs::path inputsSeen = isolated ? "/nodgate/inputs" : inputs;
    const fs::path outputsSeen = isolated ? "/nodgate/outputs" : outputs;
    if (node.settings.has("agent") && node.settings.has("task")) {
        params.set("task", workflow::briefing(node, inputsSeen, outputsSeen))
            .set("folders", Json::array({inputsSeen.string(), outputsSeen.string()}));
    }
    Plan plan = planWith(node, std::move(params));
    plan.shares.push_back({inputs, inputsSeen, false});
    plan.shares.push_back({outputs, outputsSeen, true});
    plan.variables["NODGATE_INPUTS"] = inputsSeen;
    plan.variables["NODGATE_OUTPUTS"] = outputsSeen;
    return plan;
}

} // namespace nodgate::server
