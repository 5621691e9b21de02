#pragma once

#include "app/daemon/planning/plan.h"

namespace nodgate::server {

/// For a run with a browser: finds Playwright MCP, and what gives it to the agent. Warns where it cannot.
void planBrowserTools(Plan& plan);
/// Puts `playwright-mcp` on the run's PATH, and applies that choice.
void setUpBrowserTools(const Plan& plan, const runtime::Launch& launch, runtime::Environment& environment,
                       std::vector<std::string>& command);
runtime::Check playwrightCheck(const runtime::Environment& environment);

} // namespace nodgate::server
