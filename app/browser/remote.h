#pragma once

#include "app/browser/wire.h"
#include "core/base/json.h"

#include <memory>

namespace nodgate::browser {

/// Opens the WebSocket of a remote browser. `route` has `connect_to`, `proxy`, `proxy_login` and `trust`.
/// What it throws names the host alone.
std::unique_ptr<Wire> connectToRemote(const std::string& address, const Json& route);

/// What a WebSocket's server answers to a client's key.
std::string acceptanceOf(std::string_view key);

} // namespace nodgate::browser
