#include "runtimes/confine/worker.h"

#include "runtimes/confine/seccomp.h"

#include <sys/prctl.h>

#include <csignal>

namespace nodgate::confine {

void confineWorker(const WorkerAccess& access) {
    std::signal(SIGPIPE, SIG_IGN);
    if (landlockVersion() > 0) {
        FileAccess files = access.files;
#ifdef NODGATE_FINDINGS
        // Sanitizer builds only. LeakSanitizer lists the process's threads.
        files.write.emplace_back(NODGATE_FINDINGS);
        files.read.emplace_back("/proc");
#endif
        restrictFiles(files);
    }
    loadWorkerFilter(access.network);
    ::prctl(PR_SET_DUMPABLE, 0);
}

} // namespace nodgate::confine
