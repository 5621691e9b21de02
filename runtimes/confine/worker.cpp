#include "runtimes/confine/worker.h"

#include "runtimes/confine/seccomp.h"

#include <sys/prctl.h>

#include <csignal>

namespace nodgate::confine {

void confineWorker(const WorkerAccess& access) {
    std::signal(SIGPIPE, SIG_IGN);
    if (landlockVersion() > 0) {
        restrictFiles(access.files);
    }
    loadWorkerFilter(access.network);
    ::prctl(PR_SET_DUMPABLE, 0);
}

} // namespace nodgate::confine
