#pragma once

#include "app/daemon/run/run.h"

namespace nodgate::server {

/// Makes a plan. Any thread may call it.
using Planner = std::function<Plan()>;

/// For a resume or a fork: a run's earlier settings, under whatever `params` gives anew. Without a new policy
/// it keeps the one that was in force, whatever has become of the file.
Planner planAfter(const Run& earlier, const Json& params, Services& services);

} // namespace nodgate::server
