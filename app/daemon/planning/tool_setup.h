#pragma once

#include "app/daemon/planning/agent_setup.h"

namespace nodgate::server {

/// Chooses what gives the agent nodgate's MCP server, where the run has a use for it.
void planTools(Plan& plan, bool wanted);
/// Puts `nodgate` on the run's PATH, tells it where the gate is, and applies that choice.
void setUpTools(const Plan& plan, const runtime::Launch& launch, const GateAddress& gate,
                runtime::Environment& environment, std::vector<std::string>& command);

} // namespace nodgate::server
