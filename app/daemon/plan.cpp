#include "app/daemon/plan.h"

#include "app/daemon/program.h"
#include "app/daemon/runtimes.h"
#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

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

fs::path sourceFolder(const Json& params, const runtime::Environment& environment) {
    const std::vector<std::string> repos = params["repos"].toStrings();
    if (repos.size() > 1) {
        throw cannotStart("this version runs an agent in one repository at a time",
                          "Give --repo once, and list other folders under files.read in the policy.");
    }
    const fs::path given = params["cwd"].str() / expandHome(repos.empty() ? "." : repos.front(), environment);
    std::error_code ignored;
    if (!fs::is_directory(given, ignored)) {
        throw cannotStart("there is no folder " + given.string(), "Check the repository's path.");
    }
    return fs::canonical(given);
}

void loadPolicy(Plan& plan, const Json& params) {
    plan.policyName = textOr(params["policy"], "balanced");
    plan.policy =
        policy::load(expandHome(plan.policyName, plan.userEnvironment).string(), params["cwd"].str());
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
    for (const agents::Profile& profile : agents::allProfiles()) {
        if (profile.program == fs::path(word).filename()) {
            plan.profile = &profile;
        }
    }
    plan.program = plan.profile && word == plan.profile->program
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

Plan Plan::from(const Json& params) {
    Plan plan{.name = boundedText(params, "name", longestName),
              .task = boundedText(params, "task", longestTask),
              .runtime = &runtimeNamed(textOr(params["runtime"], "sandbox")),
              .userEnvironment = environmentFromJson(params["env"]),
              .size = sizeFromJson(params),
              .echo = params["echo"].boolean(true),
              .unattended = params["unattended"].boolean()};
    for (const std::string option : {"image", "remote"}) {
        if (!params[option].str().empty()) {
            throw badInput("--" + option + " does not apply to the " + plan.runtime->name() + " runtime",
                           "Leave it out.");
        }
    }
    loadPolicy(plan, params);
    plan.runtime->requireUsable(plan.userEnvironment);
    bindSecrets(plan);
    params["agent"].str().empty() ? chooseCommand(plan, params) : chooseAgent(plan, params);
    plan.source = sourceFolder(params, plan.userEnvironment);
    if (plan.name.empty()) {
        plan.name = defaultName(plan);
    }
    return plan;
}

Masker Plan::masker() const {
    std::vector<std::string> values(secrets.size());
    std::ranges::transform(secrets, values.begin(), &BoundSecret::value);
    return Masker(values);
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
