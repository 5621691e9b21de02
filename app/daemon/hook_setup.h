#pragma once

#include "app/daemon/agent_setup.h"

namespace nodgate::server {

/// Chooses the hooks that the agent's profile has for this kind of run, or warns that none can work.
void planHooks(Plan& plan);

/// Writes where the hook program finds the gate, and adds what makes the agent call that program.
void setUpHooks(const Plan& plan, const runtime::Launch& launch, const GateAddress& gate,
                runtime::Environment& environment, std::vector<std::string>& command);

} // namespace nodgate::server
