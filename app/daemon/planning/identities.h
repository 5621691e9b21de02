#pragma once

#include "app/daemon/planning/plan.h"
#include "app/daemon/services.h"
#include "core/identity/registry.h"

namespace nodgate::server {

/// `{name, key, user, tier, score}` as they are now.
Json standingOf(const Services& services, const identity::Identity& identity);

/// Throws where the run's agent could go around a ceiling of `rules`. A far machine is judged once it is
/// known.
void requireEnforceable(const Plan& plan, const policy::Policy& rules);

/// Chooses the plan's identity, and puts its ceilings over the policy.
void planIdentity(Plan& plan, const Json& params, const Paths& paths);
/// The identity's name for a run that goes on from `earlier`, a record. `wanted` may be empty.
std::string identityAfter(const Json& earlier, const std::string& wanted, bool fork, const Paths& paths);

/// The user's key under which an agent may start: that of the run where it is resumed, of its workflow, or
/// the current one. Throws where that is distrusted.
receipts::SigningKey keyToStart(const Services& services, const std::string& run, const Plan& plan);

/// The identity's signed word that the run acts for it under these permissions. Makes a default
/// identity on its first use. Throws where it is revoked, or falls short of what is required.
/// `user` is the key that signs the run's chain.
Json delegateToRun(const Services& services, const receipts::SigningKey& user, const std::string& run,
                   const Plan& plan, const Permissions& permissions);

} // namespace nodgate::server
