#pragma once

#include "runtimes/process/child.h"

namespace nodgate::ssh {

/// One run of the `ssh` program.
struct Session {
    std::vector<std::string> command;
    runtime::Environment environment;
    int input = -1;       ///< -1 gives /dev/null.
    bool marked = false;  ///< The command ends in a loginCommand(): what precedes its marks is noise.
    bool relayed = false; ///< Output goes on to this process's own, and is not kept.
    bool direct = false;  ///< ssh writes to this process's standard output itself, noise and all.
};

struct Ending {
    int status = 0;
    bool began = false;    ///< The far script was reached.
    bool timedOut = false; ///< It was not reached within startLimitSeconds.
    std::string noise;     ///< The end of what ssh and the login said before that.
    std::string out;
    std::string err;
};

constexpr int startLimitSeconds = 45;

/// Runs it to its end. ssh has no terminal to ask on, and ends with this process.
Ending converse(const Session& session);

/// A command that sh, fish and csh all read alike. It marks where the login's noise ends, and has `sh` run
/// `script`.
std::string loginCommand(const std::string& script, bool pty);

} // namespace nodgate::ssh
