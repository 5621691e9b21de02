#pragma once

#include <cstddef>

/// What the daemon and nodgate-far agree on.
namespace nodgate::far {

/// Each connection begins with the run's token, which on a dedicated machine keeps the agent from the keeper.
constexpr std::size_t tokenLength = 32;
/// The exit status that says that trying again is of no use.
constexpr int goneStatus = 66;

} // namespace nodgate::far
