#pragma once

#include <cstddef>

// How the hook program speaks to the gate's port: docs/protocol.md.
namespace nodgate::hooks {

/// The first byte. It begins neither HTTP, TLS nor PostgreSQL's protocol.
constexpr char greeting = '\x01';
constexpr std::size_t maxInputBytes = std::size_t{16} << 20;
/// The exit status with which a hook blocks a call.
constexpr int blockStatus = 2;

} // namespace nodgate::hooks
