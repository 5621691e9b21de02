#include "runtimes/helper/warden.h"

#include "core/base/error.h"
#include "runtimes/helper/agent.h"
#include "runtimes/process/child.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace nodgate::helper {
namespace {

pid_t warden = 0;

[[noreturn]] void keepWatch(pid_t helper, int daemonSocket) {
    sigset_t all;
    ::sigfillset(&all);
    ::sigprocmask(SIG_SETMASK, &all, nullptr);
    ::close(STDIN_FILENO);
    ::close(STDOUT_FILENO);
    const Fd ended(static_cast<int>(::syscall(SYS_pidfd_open, helper, 0)));
    // The socket's messages are the helper's. A hang-up is reported unasked.
    std::array<pollfd, 2> watched{{{ended.get(), POLLIN, 0}, {daemonSocket, 0, 0}}};
    while (ended && ::poll(watched.data(), watched.size(), -1) <= 0) {
    }
    ::kill(helper, SIGKILL);
    int status = 0;
    ::waitpid(helper, &status, 0);
    killAll();
    ::_exit(runtime::shellStatus(status));
}

} // namespace

void forkBelowWarden(int daemonSocket) {
    warden = ::getpid();
    const bool adopts = ::prctl(PR_SET_DUMPABLE, 0) == 0 && ::prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
    const pid_t helper = adopts ? ::fork() : -1;
    if (helper > 0) {
        keepWatch(helper, daemonSocket);
    }
    if (helper < 0 || ::prctl(PR_SET_PDEATHSIG, SIGCONT) != 0) {
        throw systemError("cannot set up the run's first process");
    }
}

bool wardenHasGone() {
    return warden != 0 && ::getppid() != warden;
}

} // namespace nodgate::helper
