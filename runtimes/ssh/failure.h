#pragma once

#include "core/base/error.h"
#include "runtimes/ssh/destination.h"
#include "runtimes/ssh/session.h"

namespace nodgate::ssh {

/// The status that ssh gives for its own failures.
constexpr int sshFailed = 255;

/// Why a session did not reach its far script, and what to do. `jumps` is whether a proxy leads there.
Error explainFailure(const Destination& destination, const Ending& ending, bool jumps);

/// The last few lines that hold anything, as one short line.
std::string lastLines(std::string_view text, std::size_t count);

} // namespace nodgate::ssh
