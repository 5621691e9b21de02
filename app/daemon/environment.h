#pragma once

#include "core/base/json.h"
#include "runtimes/process/child.h"

// The user's environment, which a client sends along with its request.

namespace nodgate::server {

runtime::Environment environmentFromJson(const Json& variables);
/// Puts the user's home in place of a leading "~".
fs::path expandHome(const std::string& path, const runtime::Environment& environment);
/// What a worker that verifies servers gets of it: the variables that name the trusted roots.
runtime::Environment tlsEnvironment(const runtime::Environment& user);

} // namespace nodgate::server
