#pragma once

#include "core/base/json.h"

namespace nodgate::broker {

/// The jobs `get`, `list`, `set` and `remove`, with the Secret Service on the session bus. Only the
/// last two may ask the user to unlock it.
Json keyringJob(const Json& job);

} // namespace nodgate::broker
