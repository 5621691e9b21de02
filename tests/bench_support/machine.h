#pragma once

#include "core/base/files.h"

#include <sys/types.h>

#include <functional>
#include <vector>

namespace nodgate::bench {

/// A new folder under $TMPDIR, else /var/tmp: /tmp is often in memory, where a sync would cost nothing.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    static fs::path parent();

    fs::path path;
};

std::string hardware();
/// The monotonic clock, which a sandbox shares.
double nowMicroseconds();
double secondsOf(const std::function<void()>& work);
/// The times that it takes to overwrite 4 KiB in `folder` and sync them, in microseconds.
std::vector<double> syncTimes(const fs::path& folder);

/// What a live process has used so far, in all its threads.
double cpuMicroseconds(pid_t process);
double peakMegabytes(pid_t process);
/// Its share of the memory that is in use (PSS); 0 where it has ended. Only root may read that of nodgate's.
double proportionalMegabytes(pid_t process);
/// The memory that it does not share with files on disk, swapped or not; 0 where it has ended.
double privateMegabytes(pid_t process);
/// Only root may count those of nodgate's processes.
std::int64_t openDescriptors(pid_t process);
/// What it and its descendants have used, the ended ones too.
double treeCpuSeconds(pid_t root);
/// How often its threads have left a processor.
std::int64_t contextSwitches(pid_t process);
std::string processName(pid_t process);
std::vector<pid_t> withDescendants(pid_t root);
/// The children of `parent` that run the program `name`.
std::vector<pid_t> childrenNamed(pid_t parent, std::string_view name);

} // namespace nodgate::bench
