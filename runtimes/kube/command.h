#pragma once

#include "core/base/fd.h"

#include <functional>
#include <string>
#include <vector>

namespace nodgate::kube {

using Sink = std::function<void(std::string_view)>;

struct Streams {
    int input = -1; ///< -1 gives an empty one.
    Sink output;    ///< With none, the program writes to this process's own.
    Sink errors;
    int seconds = 0; ///< How long it may take; 0 is for ever.
};

/// The status of a program that was killed for taking too long.
constexpr int overdue = -1;

/// Runs a program with this process's environment and terminal, and returns its status. It is killed
/// with this process, so that no stream into a pod outlives the provider.
int runCommand(const std::vector<std::string>& arguments, const Streams& streams);

/// A terminal at which this process's standard input is typed, and then Ctrl-D.
Fd terminalOfInput();

} // namespace nodgate::kube
