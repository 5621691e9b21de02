#include "app/daemon/planning/plan.h"

#include "app/daemon/environment.h"
#include "app/daemon/gateway/container_gateway.h"
#include "app/daemon/planning/browser_setup.h"
#include "app/daemon/planning/commands_control.h"
#include "app/daemon/planning/hook_setup.h"
#include "app/daemon/planning/identities.h"
#include "app/daemon/planning/placement.h"
#include "app/daemon/planning/runtimes.h"
#include "app/daemon/planning/skills.h"
#include "app/daemon/planning/tool_setup.h"
#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace nodgate::server {
namespace {

constexpr std::size_t longestName = 200;
constexpr std::size_t longestTask = 120'000; // The kernel takes 128 KiB in one argument.

std::string boundedText(const Json& params, const std::string& key, std::size_t limit) {
    if (params[key].str().size() > limit) {
        throw badInput("the " + key + " is longer than the limit of " + std::to_string(limit) + " bytes",
                       "Shorten it.");
    }
    return params[key].str();
}

/// The kernel would cut the word short there, and start something else than the receipt names.
void requireNoNul(const std::vector<std::string>& command) {
    if (std::ranges::any_of(command,
                            [](const std::string& word) { return word.find('\0') != std::string::npos; })) {
        throw badInput("the command or the task holds a NUL character", "Take it out.");
    }
}

/// What describes the run, without what describes this one start of it.
Json lastingSettings(const Json& params) {
    Json settings = Json::object();
    for (const auto& [key, value] : params.members()) {
        const bool passing =
            std::ranges::count(std::array{"env", "rows", "cols", "quiet", "headless", "resume", "fork",
                                          "traceparent", "trace", "folders", "policy_origin"},
                               key) > 0;
        if (!passing && !isBlank(value)) {
            settings.set(key, value);
        }
    }
    return settings;
}

/// Values that no honest work has a use for, in the shape that the variable's name suggests.
void plantCanaries(Plan& plan) {
    for (const std::string& name : plan.policy.inspect.canaries) {
        if (std::ranges::count(plan.secrets, name, &BoundSecret::env) > 0 ||
            (!plan.runtime->isolated() && plan.userEnvironment.contains(name))) {
            throw cannotStart("the canary " + name + " would replace a real variable",
                              "Give the canary another name.");
        }
        const std::string value =
            name == "AWS_ACCESS_KEY_ID" ? "AKIA" + toUpper(randomHex(8)) : randomHex(20);
        plan.canaries[name] = value;
    }
}

void planTrace(Plan& plan, const Json& params) {
    const std::string& parent = params["traceparent"].str();
    const bool valid = tracing::Span::parse(parent).has_value();
    if (valid || params["trace"].boolean()) {
        plan.trace = tracing::Span::under(parent);
    }
    if (!valid && !trimmed(parent).empty()) {
        plan.warnings.emplace_back(
            "TRACEPARENT is ignored, since it is not 00-TRACE-SPAN-FLAGS in lower-case hex.");
    }
}

std::string defaultName(const Plan& plan) {
    const std::string_view task = trimmed(plan.task);
    return task.empty() ? fs::path(plan.command.front()).filename().string()
                        : elided(plan.masker().mask(task.substr(0, task.find('\n'))), 60);
}

} // namespace

bool isBlank(const Json& param) {
    return param == Json("") || param == Json::array() || param == Json(false);
}

runtime::TerminalSize sizeFromJson(const Json& params) {
    const auto within = [](std::int64_t value, int fallback, std::int64_t most) {
        return value > 0 ? static_cast<int>(std::clamp<std::int64_t>(value, 2, most)) : fallback;
    };
    const runtime::TerminalSize usual;
    return {within(params["rows"].integer(), usual.rows, 500),
            within(params["cols"].integer(), usual.cols, 1000)};
}

Plan Plan::from(const Json& params, const Paths& paths, std::optional<policy::Policy> inForce) {
    Plan plan;
    plan.name = boundedText(params, "name", longestName);
    plan.task = boundedText(params, "task", longestTask);
    plan.runtime = &runtimeNamed(params["runtime"].str().empty() ? "sandbox" : params["runtime"].str());
    plan.userEnvironment = environmentFromJson(params["env"]);
    plan.size = sizeFromJson(params);
    plan.echo = !params["quiet"].boolean();
    plan.unattended = params["unattended"].boolean();
    plan.settings = lastingSettings(params);
    planPlacement(plan, params);
    plan.load(params, plan.userEnvironment, std::move(inForce));
    plan.runtime->requireUsable(plan.userEnvironment);
    std::ranges::move(plan.takeEnvironment(plan.userEnvironment), std::back_inserter(plan.warnings));
    planAgent(plan, params, paths);
    requireNoNul(plan.command);
    planWorkspaces(plan, params, paths);
    planIdentity(plan, params, paths);
    const std::vector<std::string> ofPolicy = policy::warnings(plan.policy);
    plan.warnings.insert(plan.warnings.begin(), ofPolicy.begin(), ofPolicy.end());
    planHooks(plan);
    planTools(plan, params["mcp"].boolean());
    planBrowserTools(plan);
    plantCanaries(plan);
    planTrace(plan, params);
    if (plan.name.empty()) {
        plan.name = defaultName(plan);
    }
    planSkills(plan, params, paths);
    return plan;
}

Json Plan::controls(const Permissions& permissions) const {
    using enum runtime::Control::Level;
    std::vector<runtime::Control> all = runtime->controls(options, userEnvironment);
    runtime::Control& network = *std::ranges::find(all, "network", &runtime::Control::name);
    runtime::Control inspection{
        "inspection", "Inspection", network.level,
        "What passes the gate is scanned, and tool calls and SQL are judged. Detection is heuristic."};
    if (permissions.policy.mode == policy::Mode::Audit) {
        network.level = inspection.level = Off;
        network.detail = inspection.detail =
            "Audit mode records verdicts, and enforces none but that on private addresses.";
        if (const auto browser = std::ranges::find(all, "browser", &runtime::Control::name);
            browser != all.end()) {
            *browser = {browser->name, browser->title, Off, network.detail};
        }
    } else if (permissions.policy.inspect.secretsMode() < policy::InspectMode::Ask) {
        inspection.level = Off;
        inspection.detail = "The policy's inspect.secrets lets secrets through.";
    }
    all.push_back(commandsControl(*this, permissions.policy));
    all.push_back(inspection);
    std::ranges::move(gatewayControls(*this, permissions.policy), std::back_inserter(all));
    Json list = Json::array();
    for (const runtime::Control& control : all) {
        list.push(control.toJson());
    }
    return list;
}

} // namespace nodgate::server
