#pragma once

#include "app/daemon/planning/plan.h"

namespace nodgate::server {

/// Reads `remote` and `browser_profile` into the plan's options, and keeps a browser's address out of its
/// settings. Throws where one does not apply to the plan's runtime.
void planPlacement(Plan& plan, const Json& params);
/// The plan's `remote` as evidence names it. Of a browser's address, which may hold a key, only the host.
std::string recordedRemote(const Plan& plan);

} // namespace nodgate::server
