#pragma once

#include "core/workflow/definition.h"

namespace nodgate::workflow {

/// Resolves the names by which nodes refer to each other, and completes their `needs`. Throws for an
/// unknown node, a missing artifact or a cycle.
void link(std::vector<Node>& nodes);

} // namespace nodgate::workflow
