#pragma once

#include "runtimes/provider/messages.h"

namespace nodgate::kube {

/// A script that prints, on one line, the memory limit, CPU quota and CPU period of the cgroup that it
/// runs in, from below the folder $1.
extern const char* const limitsScript;

/// Whether what that script printed holds the pod to the order.
provider::Assurance judgeLimits(const provider::Order& order, std::string_view printed);

} // namespace nodgate::kube
