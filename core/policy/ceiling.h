#pragma once

#include "core/policy/decide.h"

#include <functional>

/// A ceiling is a policy above a run's own. An action gets the strictest verdict of them all, and
/// what no verdict covers, such as mounts and secrets, is cut down to what each of them lists.
namespace nodgate::policy {

constexpr std::size_t mostCeilings = 32;
/// Begins the id of a ceiling's rule, as in "ceiling writer:network.default".
constexpr std::string_view ceilingPrefix = "ceiling ";

/// Puts `ceiling`, and any above that, over the policy, unless it is there already. narrow() must follow.
void addCeiling(Policy& policy, const std::string& name, const Policy& ceiling);
/// Puts the ceilings of `earlier` over the policy.
void keepCeilings(Policy& policy, const Policy& earlier);

/// Cuts down all that is not rules or mounts, and says what went. A second call changes nothing.
/// Throws a bad-input Error where the policy and a ceiling cannot both hold.
std::vector<std::string> narrow(Policy& policy);
/// The same for `files.read` and `files.write`. `place` gives a listed path's real one.
std::vector<std::string> narrowMounts(Policy& policy,
                                      const std::function<fs::path(const std::string&)>& place);
/// What the ceilings leave of a secret. One that an agent's profile brings needs no listing to go to a
/// model's provider. Where nothing is left, it has no hosts.
Secret narrowed(const Policy& policy, Secret secret, bool agentsOwn);

/// `decision`, the policy's own, made as strict as `decideBy` is for each ceiling.
Decision underCeilings(const Policy& policy, Decision decision,
                       const std::function<Decision(const Policy&)>& decideBy);

/// Whether its `commands.default` asks or denies.
bool restrictsCommands(const Policy& policy);
bool ceilingsRestrictCommands(const Policy& policy);
/// As if `commands.default` were allow, in it and in its ceilings.
Policy withoutCommandDefaults(Policy policy);

} // namespace nodgate::policy
