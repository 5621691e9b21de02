#pragma once

#include "core/base/fd.h"
#include "core/base/json.h"

namespace nodgate::helper {

/// Connects to the `port` of the address that the daemon has written for this run.
Fd connectToGate(const Json& address);

} // namespace nodgate::helper
