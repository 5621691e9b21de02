#pragma once

#include "core/base/json.h"

namespace nodgate::broker {

/// The job `login`: reads the user's login, and first renews it where it is due or was refused.
Json loginJob(const Json& job);

} // namespace nodgate::broker
