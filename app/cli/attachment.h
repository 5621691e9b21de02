#pragma once

#include "app/cli/session.h"

#include <csignal>

namespace nodgate::cli {

/// Keeps the signals that attach() handles pending until it does, and returns them.
sigset_t holdSignals();

/// Whether standard input and output are a terminal, and this is its foreground job.
bool hasTerminal();
/// Adds the terminal's `rows` and `cols` to `params`, where there is one.
Json withTerminalSize(Json params);

/// Whose run it is decides what ending the command means.
enum class Role {
    Starter, ///< `run`: end of input reaches the agent, and SIGINT or SIGTERM stops it.
    Visitor, ///< `attach`: the run goes on.
};

/// Connects standard input and output to a run until it ends, and returns the agent's status; or
/// 0 where the user detaches. With a terminal it paints the run's screen; else it prints plain text.
int attach(rpc::Client& daemon, const Json& run, Role role);

} // namespace nodgate::cli
