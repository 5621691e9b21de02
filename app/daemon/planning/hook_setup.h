#pragma once

#include "app/daemon/planning/agent_setup.h"

namespace nodgate::server {

/// Chooses the hooks that the agent's profile has for this kind of run, or warns that none can work.
void planHooks(Plan& plan);

/// Writes where the hook program finds the gate, and adds what makes the agent call that program.
void setUpHooks(const Plan& plan, const runtime::Launch& launch, const GateAddress& gate,
                runtime::Environment& environment, std::vector<std::string>& command);

/// Picks the set-up for the plan's runtime. Where none can work it is null, and a warning begins with
/// `otherwise`.
const agents::HookSetup* planSetup(Plan& plan, const agents::Setups& setups, const std::string& otherwise);
void applySetup(const Plan& plan, const agents::HookSetup& setup, const runtime::Launch& launch,
                runtime::Environment& environment, std::vector<std::string>& command);

} // namespace nodgate::server
