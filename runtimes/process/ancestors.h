#pragma once

#include <sys/types.h>

#include <vector>

namespace nodgate::runtime {

/// The process's parent, and so on upwards. One walk then answers for any number of runs.
std::vector<pid_t> ancestorsOf(pid_t process);

} // namespace nodgate::runtime
