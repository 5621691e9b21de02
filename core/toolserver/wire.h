#pragma once

#include <cstddef>
#include <string_view>

// How `nodgate mcp serve` inside a run speaks to the gate's port: docs/protocol.md.
namespace nodgate::toolserver {

/// The first byte, before the proxy's password and a line feed. It begins no other protocol of the gate's.
constexpr char greeting = '\x02';
/// A line that says that no more follow. The end of the connection withdraws what waits, and this does not.
constexpr std::string_view farewell = "\x04";
constexpr std::size_t maxLineBytes = std::size_t{1} << 20;
/// The file with the gate's port and password, as an isolated run sees it.
constexpr const char* addressInside = "/nodgate/trust/gate";
/// Its `nodgate`, which it cannot change.
constexpr const char* programInside = "/nodgate/trust/bin/nodgate";
/// What agents' settings and tool rules call the server.
constexpr const char* serverName = "nodgate";

} // namespace nodgate::toolserver
