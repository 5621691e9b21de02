#pragma once

#include "app/daemon/credentials/shared_login.h"
#include "app/daemon/planning/plan.h"

namespace nodgate::server {

/// Gives a plan the secrets that its environment lacks, from the keyring and from the user's logins.
/// Where one that it needs is still missing, `failure` says so. It may call back at once.
void supplyCredentials(Plan plan, std::function<void(const Failure& failure, Plan& plan)> done);

/// The way to a login's token endpoint under these permissions.
SharedLogin::Access accessFor(const agents::Login& login, const Plan& plan, const Permissions& permissions);

/// Puts the stand-ins for an isolated run's logins into its home, and sets its git up.
void placeCredentials(const Plan& plan, const runtime::Launch& launch, runtime::Environment& environment);

/// Empty where none of its places applies.
fs::path loginFileOf(const agents::Login& login, const Plan& plan);
/// The listed path that shows `file` to the agent, if any.
std::string mountShowing(const fs::path& file, const Plan& plan);
/// Sentences about a variable that sends the user's own agent to another server, if there is one.
std::string redirection(const Plan& plan);
/// Of that variable, and of each login that a listed path shows.
std::vector<std::string> credentialWarnings(const Plan& plan);

} // namespace nodgate::server
