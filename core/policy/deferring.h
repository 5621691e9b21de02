#pragma once

#include "core/policy/decide.h"

namespace nodgate::policy {

/// decide(), for a line whose programs will each be judged at `execve`. A value that is known only
/// then, such as a variable's, is left to that. Not so under a default that restricts, which is
/// applied to the line alone.
Decision decideBeforeStarts(const Policy& policy, const Context& context, const CommandLine& line);

} // namespace nodgate::policy
