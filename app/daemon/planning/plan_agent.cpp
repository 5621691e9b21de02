// The part of a plan that says what runs.

#include "app/daemon/environment.h"
#include "app/daemon/planning/installation.h"
#include "app/daemon/planning/plan.h"
#include "core/base/error.h"
#include "core/dotfiles/dotfiles.h"

#include <algorithm>

namespace nodgate::server {
namespace {

void locate(Plan& plan, const agents::Profile& profile) {
    Installation found = locateAgent(profile, plan.userEnvironment, !plan.runtime->elsewhere());
    plan.program = std::move(found.program);
    plan.toolchain = std::move(found.toolchain);
}

/// An agent that ended before its first prompt would refuse to continue, or come back without its task.
bool continues(const Plan& plan, const Json& params, const Paths& paths) {
    const std::string& run = params["resume"].str();
    if (run.empty() || plan.profile->conversations.empty() || !plan.runtime->isolated()) {
        return !run.empty();
    }
    std::error_code failure;
    fs::recursive_directory_iterator entry(paths.runs() / run / "home" / plan.profile->conversations,
                                           failure);
    for (; !failure && entry != fs::end(entry); entry.increment(failure)) {
        if (std::error_code ignored; entry->is_regular_file(ignored)) {
            return true;
        }
    }
    return false;
}

void chooseAgent(Plan& plan, const Json& params, const Paths& paths) {
    plan.profile = std::make_shared<agents::Profile>(
        agents::loadProfile(expandHome(params["agent"].str(), plan.userEnvironment).string(),
                            params["cwd"].str(), paths.config / "agents"));
    if (!plan.profile->file.empty() && params["agent"].str() != plan.profile->name) {
        plan.settings.set("agent", plan.profile->file.string()); // It may be resumed from another folder.
    }
    locate(plan, *plan.profile);
    // With no task, an unattended agent shows its interface, where it can still be sent one.
    const bool instructed =
        !plan.task.empty() || !params["command"].items().empty() || params["quiet"].boolean();
    plan.command = plan.profile->commandFor({.task = plan.task,
                                             .extra = params["command"].toStrings(),
                                             .folders = params["folders"].toStrings(),
                                             .resumed = continues(plan, params, paths),
                                             .headless = params["headless"].boolean() && instructed,
                                             .isolated = plan.runtime->isolated(),
                                             .newTask = !params["message"].str().empty()});
}

/// The names of the built-in profiles, by their programs.
const std::map<std::string, std::string>& builtInAgents() {
    static const auto names = [] {
        std::map<std::string, std::string> byProgram;
        for (const std::string& name : agents::profileNames()) {
            byProgram[agents::profileNamed(name).program] = name;
        }
        return byProgram;
    }();
    return names;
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
    if (const auto known = builtInAgents().find(fs::path(word).filename()); known != builtInAgents().end()) {
        plan.profile = std::make_shared<agents::Profile>(agents::profileNamed(known->second));
    }
    if (plan.profile && (word == plan.profile->program || word.starts_with('/'))) {
        agents::Profile typed = *plan.profile;
        typed.program = word;
        locate(plan, typed);
    } else {
        plan.program = locateCommand(word, plan.userEnvironment);
    }
}

void bringUserFiles(Plan& plan) {
    std::vector<std::string> secrets(plan.secrets.size());
    std::ranges::transform(plan.secrets, secrets.begin(), &BoundSecret::value);
    dotfiles::Gathered gathered = dotfiles::gather(plan.profile->user, plan.userEnvironment, secrets);
    plan.userFiles = std::move(gathered.files);
    std::ranges::move(gathered.warnings, std::back_inserter(plan.warnings));
}

} // namespace

void planAgent(Plan& plan, const Json& params, const Paths& paths) {
    params["agent"].str().empty() ? chooseCommand(plan, params) : chooseAgent(plan, params, paths);
    if (!plan.profile) {
        return;
    }
    std::ranges::move(plan.admit({plan.profile->name, plan.profile->allowed, plan.profile->refused}),
                      std::back_inserter(plan.warnings));
    if (plan.runtime->isolated()) {
        plan.mounts = plan.profile->mounts;
        bringUserFiles(plan);
    }
}

} // namespace nodgate::server
