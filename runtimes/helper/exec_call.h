#pragma once

#include "runtimes/helper/exec_filter.h"

#include <string>
#include <vector>

namespace nodgate::helper {

/// What a waiting thread asks the kernel to start.
struct ExecCall {
    std::string path;
    std::string realPath;
    std::string cwd;
    std::vector<std::string> arguments;
    int error = 0; ///< Where set, the call fails so, and the gate need not decide.
    /// Why it cannot be judged. An `error` without this is one that the kernel would give as well.
    std::string fault;
};

ExecCall readCall(const Notification& call);
/// Whether it starts only nodgate's hook or tool program, directly or as the whole text of `sh -c`.
bool startsOwnHook(const ExecCall& call);

} // namespace nodgate::helper
