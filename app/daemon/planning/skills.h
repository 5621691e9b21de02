#pragma once

#include "app/daemon/planning/plan.h"
#include "app/daemon/run/journal.h"

namespace nodgate::server {

/// Checks the skills that `params` names against the plan's policy, which must be final, and adds them.
void planSkills(Plan& plan, const Json& params, const Paths& paths);
/// For the run's record: `[{name, digest, signer}]`.
Json skillsOf(const Plan& plan);
/// Copies the plan's skills into the run's folder, has the runtime show them, and adds their receipts.
void mountSkills(Plan& plan, Journal& journal, runtime::Request& request);

/// What an agent may know of the registry, best match first:
/// `[{name, description, mounted, path, permitted, missing}]`. The search that this returns checks every
/// manifest's signature, so it is for another thread, and keeps copies of what it needs.
std::function<Json()> skillSearch(Services& services, const Plan& plan, const policy::Policy& inForce,
                                  const std::string& query);

} // namespace nodgate::server
