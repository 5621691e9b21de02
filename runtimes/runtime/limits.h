#pragma once

#include "runtimes/runtime/runtime.h"

namespace nodgate::runtime {

/// The `resources` control: Enforced only where every limit that was asked for holds.
Control resourcesControl(const Options& options);
void warnOfUnenforcedLimits(const Options& options, std::vector<std::string>& warnings);

} // namespace nodgate::runtime
