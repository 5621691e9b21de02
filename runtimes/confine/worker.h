#pragma once

#include "runtimes/confine/landlock.h"

namespace nodgate::confine {

struct WorkerAccess {
    FileAccess files;
    bool network = false;
};

/// Confines a worker before it reads an agent's first byte. Call it before starting any thread.
/// It also turns off core dumps and SIGPIPE.
///
/// A kernel without Landlock leaves the file system open. Isolated runs refuse to start on such a
/// kernel, and a host run's agent has the user's files already.
void confineWorker(const WorkerAccess& access);

} // namespace nodgate::confine
