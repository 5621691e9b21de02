#pragma once

#include "core/base/json.h"
#include "core/base/paths.h"

/// The accepted definitions of MCP servers' tools, kept between runs. To the daemon they are opaque.
namespace nodgate::server {

/// `{server: pins}`. Throws where the file is damaged: starting afresh would accept any change.
Json loadPins(const Paths& paths);
void savePins(const Paths& paths, const std::string& server, const Json& pins);

} // namespace nodgate::server
