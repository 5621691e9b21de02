#include "app/daemon/plan.h"

#include "app/daemon/program.h"
#include "app/daemon/runtimes.h"
#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/receipts/receipt.h"

#include <algorithm>
#include <array>

namespace nodgate::server {
namespace {

constexpr std::size_t longestName = 200;
constexpr std::size_t longestTask = 100'000; // The kernel takes 128 KiB in one argument.
constexpr std::size_t largestTrustFile = std::size_t{4} << 20;

std::string textOr(const Json& value, const char* fallback) {
    return value.str().empty() ? fallback : value.str();
}

std::string boundedText(const Json& params, const std::string& key, std::size_t limit) {
    if (params[key].str().size() > limit) {
        throw badInput("the " + key + " is longer than the limit of " + std::to_string(limit) + " bytes",
                       "Shorten it.");
    }
    return params[key].str();
}

/// What describes the run, without what describes this one start of it.
Json lastingSettings(const Json& params) {
    Json settings = Json::object();
    for (const auto& [key, value] : params.members()) {
        const bool passing =
            std::ranges::count(std::array{"env", "rows", "cols", "quiet", "headless", "resume", "fork"},
                               key) > 0;
        if (!passing && value != Json("") && value != Json::array() && value != Json(false)) {
            settings.set(key, value);
        }
    }
    return settings;
}

void loadPolicy(Plan& plan, const Json& params, std::optional<policy::Policy> inForce) {
    plan.policyName = textOr(params["policy"], "balanced");
    plan.policy = inForce ? std::move(*inForce)
                          : policy::load(expandHome(plan.policyName, plan.userEnvironment).string(),
                                         params["cwd"].str());
    for (const std::string& file : plan.policy.network.trust) {
        const std::string pem = cleanText(readFile(expandHome(file, plan.userEnvironment), largestTrustFile));
        if (pem.find("-----BEGIN CERTIFICATE-----") == std::string::npos) {
            throw badInput("network.trust: " + file + " holds no certificate",
                           "Give a certificate in PEM form.");
        }
        plan.trust += pem + "\n";
    }
    plan.warnings = policy::warnings(plan.policy);
}

void bindSecrets(Plan& plan) {
    for (const policy::Secret& secret : plan.policy.secrets) {
        const std::string value(trimmed(runtime::valueOf(plan.userEnvironment, secret.env)));
        if (value.empty() && !secret.optional) {
            throw cannotStart("the policy needs the secret " + secret.env + ", which is not set",
                              "Export it where you start nodgate, or mark it `optional: true`.");
        }
        if (std::ranges::any_of(value, [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; })) {
            throw cannotStart("the secret " + secret.env + " holds a line break or another control character",
                              "A secret travels in an HTTP header, so it must be one line.");
        }
        if (!value.empty()) {
            plan.secrets.push_back({secret.env, "nodgate-placeholder-" + randomHex(16), value, secret.hosts});
        }
    }
}

void requireCredential(const Plan& plan) {
    const std::vector<std::string>& wanted = plan.profile->credentials;
    const bool bound = std::ranges::any_of(
        plan.secrets, [&](const BoundSecret& secret) { return std::ranges::count(wanted, secret.env) > 0; });
    if (!bound && !wanted.empty() && plan.runtime->isolated()) {
        throw cannotStart(plan.profile->title + " needs " + join(wanted, " or ") +
                              ", set in your environment and listed under the policy's secrets",
                          plan.profile->login);
    }
}

void chooseAgent(Plan& plan, const Json& params) {
    plan.profile = &agents::profileNamed(params["agent"].str());
    plan.program = locateAgent(*plan.profile, plan.userEnvironment);
    plan.command = plan.profile->commandFor({.task = plan.task,
                                             .extra = params["command"].toStrings(),
                                             .resumed = !params["resume"].str().empty(),
                                             .headless = params["headless"].boolean(),
                                             .isolated = plan.runtime->isolated()});
    requireCredential(plan);
}

/// A command runs as typed. Where it is a known agent, that agent's first start is still prepared.
void chooseCommand(Plan& plan, const Json& params) {
    plan.command = params["command"].toStrings();
    if (plan.command.empty() || plan.command.front().empty()) {
        throw badInput("there is nothing to run",
                       "Name an agent (--agent claude), or give a command after --.");
    }
    const std::string& word = plan.command.front();
    if (!plan.runtime->usesHostPrograms()) {
        plan.program = word;
        return;
    }
    for (const agents::Profile& profile : agents::allProfiles()) {
        if (profile.program == fs::path(word).filename()) {
            plan.profile = &profile;
        }
    }
    plan.program = plan.profile != nullptr && word == plan.profile->program
                       ? locateAgent(*plan.profile, plan.userEnvironment)
                       : locateCommand(word, plan.userEnvironment);
}

std::string defaultName(const Plan& plan) {
    const std::string_view task = trimmed(plan.task);
    return task.empty() ? fs::path(plan.command.front()).filename().string()
                        : elided(plan.masker().mask(task.substr(0, task.find('\n'))), 60);
}

} // namespace

runtime::TerminalSize sizeFromJson(const Json& params) {
    const auto within = [](std::int64_t value, int fallback, std::int64_t most) {
        return value > 0 ? static_cast<int>(std::clamp<std::int64_t>(value, 2, most)) : fallback;
    };
    const runtime::TerminalSize usual;
    return {within(params["rows"].integer(), usual.rows, 500),
            within(params["cols"].integer(), usual.cols, 1000)};
}

Plan Plan::from(const Json& params, const Paths& paths, std::optional<policy::Policy> inForce) {
    Plan plan{.name = boundedText(params, "name", longestName),
              .task = boundedText(params, "task", longestTask),
              .runtime = &runtimeNamed(textOr(params["runtime"], "sandbox")),
              .userEnvironment = environmentFromJson(params["env"]),
              .size = sizeFromJson(params),
              .echo = !params["quiet"].boolean(),
              .unattended = params["unattended"].boolean(),
              .settings = lastingSettings(params)};
    if (!params["remote"].str().empty()) {
        throw badInput("--remote does not apply to the " + plan.runtime->name() + " runtime",
                       "Leave it out.");
    }
    loadPolicy(plan, params, std::move(inForce));
    plan.runtime->requireUsable(plan.userEnvironment);
    bindSecrets(plan);
    params["agent"].str().empty() ? chooseCommand(plan, params) : chooseAgent(plan, params);
    planWorkspaces(plan, params, paths);
    if (plan.name.empty()) {
        plan.name = defaultName(plan);
    }
    return plan;
}

policy::Policy storedPolicy(store::Store& store, const Json& record) {
    const std::string name = receipts::policyName(record["policy_version"].str());
    return policy::parse(store.file(record["id"].str(), name), name);
}

Masker maskerFor(const policy::Policy& policy, const runtime::Environment& environment) {
    std::vector<std::string> values;
    values.reserve(policy.secrets.size());
    for (const policy::Secret& secret : policy.secrets) {
        values.emplace_back(trimmed(runtime::valueOf(environment, secret.env)));
    }
    return Masker(values);
}

Masker Plan::masker() const {
    return maskerFor(policy, userEnvironment);
}

Json Plan::controls() const {
    Json list = Json::array();
    for (const runtime::Control& control : runtime->controls({}, userEnvironment)) {
        list.push(control.toJson());
    }
    using enum runtime::Control::Level;
    list.push(runtime::Control{"commands", "Commands", Off, "Commands, tool calls and SQL are not gated."}
                  .toJson());
    list.push(
        runtime::Control{"inspection", "Inspection", Off, "The content of traffic is not scanned."}.toJson());
    return list;
}

} // namespace nodgate::server
