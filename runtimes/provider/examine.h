#pragma once

#include "runtimes/provider/messages.h"
#include "runtimes/provider/target.h"

namespace nodgate::provider {

// These run providers and wait for them. One that fails, stays silent or cannot be read gives a failed check.
// Each name begins with "provider.".

/// What the built-in provider and each on the user's PATH say of themselves. Nothing is contacted.
std::vector<Check> examineProviders(const runtime::Environment& userEnvironment, int limitSeconds = 10);
/// What the target's provider finds there.
std::vector<Check> examineTarget(const Target& target, const runtime::Environment& userEnvironment,
                                 int limitSeconds = 120);

} // namespace nodgate::provider
