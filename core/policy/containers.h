#pragma once

#include "core/policy/decide.h"

#include <set>

/// The policy's side of the container gateway: docs/container-gateway.md.
namespace nodgate::policy {

/// As engines have it, so that none can pass for an option.
bool isContainerName(std::string_view name);
/// Whether the policy lists any container. A ceiling that lists none has taken them out.
inline bool opensContainers(const Policy& policy) {
    return !policy.containers.names.empty();
}

/// A command's words as a line that a shell would read as just those.
std::string commandText(const std::vector<std::string>& arguments);

/// The paths in the container at which a symbolic link would change the decision on this command. Each
/// link that is then added to the call may bring more.
std::set<std::string> pathsToTrace(const Policy& policy, const ContainerCall& call);
/// What the blocked paths say about a command; nothing where they leave it to the rules.
std::optional<Decision> applyBlockedPaths(const Containers& containers, const ContainerCall& call);

} // namespace nodgate::policy
