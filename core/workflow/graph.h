#pragma once

#include "core/workflow/definition.h"

namespace nodgate::workflow {

/// Resolves the names by which nodes refer to each other, and completes their `needs`. Throws for an
/// unknown node, a missing artifact or a cycle.
void link(std::vector<Node>& nodes);
/// Warnings for linked nodes: of an approver that is given something else, or that approves its own work.
std::vector<std::string> doubtsAboutApprovals(const std::vector<Node>& nodes);

} // namespace nodgate::workflow
