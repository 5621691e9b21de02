#include "app/daemon/planning/hook_setup.h"

#include "core/base/digest.h"
#include "core/base/text.h"
#include "runtimes/layout/layout.h"

#include <algorithm>

namespace nodgate::server {
namespace {

/// Past the longest approvals.timeout, since the policy can change while the agent runs.
constexpr int hookSeconds = 7 * 24 * 60 * 60 + 60;
/// Later still, since some agents run the call of a hook that they have timed out.
constexpr int agentWaitsSeconds = hookSeconds + 60;

std::string shellWord(const std::string& word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyz/-";
    return word.find_first_not_of(plain) == std::string::npos ? word : shellQuoted(word);
}

/// In a file, a value is escaped for a double-quoted string of JSON, TOML or JavaScript.
std::string fillHookText(std::string text, const Plan& plan, const fs::path& folder, bool inFile) {
    const std::string helper =
        plan.runtime->isolated() ? runtime::helperInside : siblingProgram("nodgate-helper");
    const std::string gate = folder / "gate";
    const std::map<std::string, std::string> values{
        {"{helper}", helper},
        {"{gate}", gate},
        {"{command}", shellWord(helper) + " hook " + shellWord(gate)},
        {"{folder}", folder / "hooks"},
        {"{timeout}", std::to_string(agentWaitsSeconds)},
        {"{random}", randomHex(8)}};
    for (const auto& [name, value] : values) {
        const std::string quoted = Json(value).dump();
        text = replaced(text, "{json:" + name.substr(1), quoted);
        text = replaced(text, name, inFile ? quoted.substr(1, quoted.size() - 2) : value);
    }
    return text;
}

/// Empty where nothing stands in their way.
std::string whyNoHooks(const Plan& plan, const agents::HookSetup& setup) {
    for (auto word = plan.command.begin(); word != plan.command.end() && *word != "--"; ++word) {
        const std::string option = word->substr(0, word->find('='));
        if (std::ranges::count(setup.offWith, option) > 0) {
            return "they do not work with " + option;
        }
    }
    for (const auto& [name, value] : setup.environment) {
        if (!plan.runtime->isolated() && plan.userEnvironment.contains(name)) {
            return "they need the variable " + name + ", which you have set";
        }
    }
    if (setup.asRoot && !plan.options.settled.canBeRoot) {
        return "they need it to be root inside, and this runtime cannot show it as root";
    }
    return {};
}

} // namespace

const agents::HookSetup* planSetup(Plan& plan, const agents::Setups& setups, const std::string& otherwise) {
    const bool isolated = plan.runtime->isolated();
    const auto& setup = isolated ? setups.isolated : setups.host;
    const std::string why =
        setup ? whyNoHooks(plan, *setup) : "it has none for a " + plan.runtime->name() + " run";
    if (!setup || !why.empty()) {
        plan.warnings.push_back(otherwise + why + ".");
        return nullptr;
    }
    plan.options.asRoot = plan.options.asRoot || setup->asRoot;
    if (isolated) {
        for (const auto& [path, content] : setup->files) {
            plan.mounts[path] =
                fillHookText(content, plan, fs::path(runtime::trustInside).parent_path(), true);
        }
    }
    return &*setup;
}

void applySetup(const Plan& plan, const agents::HookSetup& setup, const runtime::Launch& launch,
                runtime::Environment& environment, std::vector<std::string>& command) {
    const fs::path folder = launch.trustFileInside.parent_path();
    if (!plan.runtime->isolated()) {
        makePrivateDirectory(folder / "hooks");
        for (const auto& [name, content] : setup.files) {
            writeFile(folder / "hooks" / name, fillHookText(content, plan, folder, true));
        }
    }
    for (const auto& [name, value] : setup.environment) {
        environment[name] = fillHookText(value, plan, folder, false);
    }
    std::ranges::transform(setup.arguments, std::inserter(command, command.begin() + 1),
                           [&](const std::string& word) { return fillHookText(word, plan, folder, false); });
}

void planHooks(Plan& plan) {
    if (plan.profile && !plan.profile->hooks.format.isNull()) {
        plan.hooks = planSetup(plan, plan.profile->hooks,
                               "No hooks bring the tool calls of " + plan.profile->title + " to nodgate: ");
    }
}

void setUpHooks(const Plan& plan, const runtime::Launch& launch, const GateAddress& gate,
                runtime::Environment& environment, std::vector<std::string>& command) {
    if (plan.hooks == nullptr) {
        return;
    }
    writeFile(launch.trustFile.parent_path() / "gate",
              Json::object({{"port", gate.port},
                            {"token", gate.token},
                            {"roots", Json::strings({launch.trees.begin(), launch.trees.end()})},
                            {"seconds", hookSeconds},
                            {"unanswered", plan.profile->hooks.format["replies"]["unanswered"]}})
                  .dump());
    applySetup(plan, *plan.hooks, launch, environment, command);
}

} // namespace nodgate::server
