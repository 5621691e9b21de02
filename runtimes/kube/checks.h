#pragma once

#include "runtimes/provider/messages.h"
#include "runtimes/provider/target.h"

#include <optional>

namespace nodgate::kube {

/// Looks for kubectl and, with a target, at the cluster and the user's rights there. It makes nothing.
std::vector<provider::Check> checks(const std::optional<provider::Target>& target);

} // namespace nodgate::kube
