#pragma once

#include "app/daemon/planning/plan.h"

namespace nodgate::server {

/// How far a run's commands are gated under this policy.
runtime::Control commandsControl(const Plan& plan, const policy::Policy& policy);

} // namespace nodgate::server
