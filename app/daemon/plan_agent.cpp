// The part of a plan that says what runs.

#include "app/daemon/plan.h"
#include "app/daemon/program.h"
#include "core/base/error.h"

namespace nodgate::server {
namespace {

void chooseAgent(Plan& plan, const Json& params, const Paths& paths) {
    plan.profile = std::make_shared<agents::Profile>(
        agents::loadProfile(expandHome(params["agent"].str(), plan.userEnvironment).string(),
                            params["cwd"].str(), paths.config / "agents"));
    plan.program = locateAgent(*plan.profile, plan.userEnvironment);
    plan.command = plan.profile->commandFor({.task = plan.task,
                                             .extra = params["command"].toStrings(),
                                             .resumed = !params["resume"].str().empty(),
                                             .headless = params["headless"].boolean(),
                                             .isolated = plan.runtime->isolated(),
                                             .newTask = !params["message"].str().empty()});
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
    for (const std::string& name : agents::profileNames()) {
        if (agents::Profile profile = agents::profileNamed(name);
            profile.program == fs::path(word).filename()) {
            plan.profile = std::make_shared<agents::Profile>(std::move(profile));
        }
    }
    plan.program = plan.profile != nullptr && word == plan.profile->program
                       ? locateAgent(*plan.profile, plan.userEnvironment)
                       : locateCommand(word, plan.userEnvironment);
}

} // namespace

void planAgent(Plan& plan, const Json& params, const Paths& paths) {
    params["agent"].str().empty() ? chooseCommand(plan, params) : chooseAgent(plan, params, paths);
    if (plan.profile && plan.runtime->isolated()) {
        plan.mounts = plan.profile->mounts;
    }
}

} // namespace nodgate::server
