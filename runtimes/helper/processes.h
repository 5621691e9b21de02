#pragma once

#include "core/base/files.h"
#include "core/base/json.h"

#include <sys/types.h>

// What /proc says about the run's processes. A process is [pid, start], with its start in clock
// ticks since boot, so that a number which is used again names another.

namespace nodgate::helper {

std::string procPath(pid_t process, const std::string& name);
/// Empty where it cannot be read.
std::string linkTarget(const std::string& link);
/// The start of a regular file; empty where it cannot be read. It never waits.
std::string fileStart(const std::string& path, std::size_t limit);

/// The thread's process and then its ancestors, short of this one. Empty where it has ended.
Json lineageOf(pid_t thread);
bool isAlive(const Json& process);
/// Writes to the process's standard error, unless that would have to wait.
void tellProcess(pid_t process, std::string_view text);

} // namespace nodgate::helper
