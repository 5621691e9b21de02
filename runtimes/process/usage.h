#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <vector>

namespace nodgate::runtime {

struct TreeUsage {
    std::int64_t cpuMs = 0;  ///< So far, with that of the children that have been waited for.
    std::int64_t memory = 0; ///< Resident bytes. Pages that processes share count once for each.
    int processes = 0;
};

/// Measures each root with its descendants, in one pass over /proc.
std::map<pid_t, TreeUsage> measureTrees(const std::vector<pid_t>& roots);

} // namespace nodgate::runtime
