#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace nodgate::runtime {

// A run's processes are the descendants of its helper, which adopts every orphan, so neither
// setsid() nor a double fork leaves the tree. Cgroups would do this better, but an ordinary user
// often has none to write to.

/// The process's parent, and so on upwards. One walk then answers for any number of runs.
std::vector<pid_t> ancestorsOf(pid_t process);
bool isDescendant(pid_t process, pid_t root);
/// Sends the signal once to every descendant of `root`.
void signalDescendants(pid_t root, int signal);

/// Stops every descendant of `root`, parents first so that no shell sees its job stop. Returns
/// those that it stopped, which leaves out jobs that were stopped already.
std::vector<pid_t> freezeDescendants(pid_t root);
/// Continues them, children first.
void thawDescendants(pid_t root, const std::vector<pid_t>& frozen);
/// Kills every descendant of `root`, even while they fork.
void killDescendants(pid_t root);
/// For a tree whose root has died: kills each process that started with `variable`, as "NAME=value", and
/// its descendants. This process and its own descendants are spared.
void killMarked(std::string_view variable);

struct TreeUsage {
    std::int64_t cpuMs = 0;  ///< So far, with that of the children that have been waited for.
    std::int64_t memory = 0; ///< Resident bytes. Pages that processes share count once for each.
    int processes = 0;
};

/// Measures each root with its descendants, in one pass over /proc.
std::map<pid_t, TreeUsage> measureTrees(const std::vector<pid_t>& roots);

} // namespace nodgate::runtime
