#include "tests/faults/processes.h"

#include "core/base/text.h"
#include "runtimes/process/tree.h"
#include "tests/harness/home.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

namespace nodgate::test {
namespace {

std::string procLine(pid_t process, const char* file) {
    std::string line;
    std::getline(std::ifstream(fs::path("/proc") / std::to_string(process) / file), line);
    return line;
}

bool lives(pid_t process) {
    const std::string status = procLine(process, "stat");
    return !status.empty() && status.find(") Z") == std::string::npos;
}

} // namespace

void adoptOrphans() {
    if (::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) {
        throw systemError("cannot adopt orphans");
    }
}

std::vector<pid_t> childrenOf(pid_t parent) {
    std::vector<pid_t> found;
    std::error_code ended;
    for (fs::directory_iterator thread(fs::path("/proc") / std::to_string(parent) / "task", ended);
         thread != fs::directory_iterator(); thread.increment(ended)) {
        std::ifstream children(thread->path() / "children");
        for (pid_t child = 0; children >> child;) {
            found.push_back(child);
        }
    }
    return found;
}

std::vector<pid_t> descendantsNamed(pid_t root, const std::vector<std::string>& names) {
    std::vector<pid_t> all = childrenOf(root);
    for (std::size_t next = 0; next < all.size(); ++next) {
        std::ranges::copy(childrenOf(all[next]), std::back_inserter(all));
    }
    std::erase_if(all, [&names](pid_t each) {
        return std::ranges::count(names, procLine(each, "comm")) == 0 || !lives(each);
    });
    return all;
}

std::vector<pid_t> adoptedDaemons() {
    std::vector<pid_t> found = childrenOf(::getpid());
    std::erase_if(found,
                  [](pid_t each) { return procLine(each, "comm") != "nodgate-daemon" || !lives(each); });
    return found;
}

std::string strays() {
    std::string named;
    for (const pid_t child : childrenOf(::getpid())) {
        const std::string name = procLine(child, "comm");
        // What the test started itself is in its session, or is an sshd.
        const bool adopted = ::getsid(child) != ::getsid(0) && !name.starts_with("sshd");
        const bool far = name == "nodgate-far" || name == "ssh" ||
                         procLine(child, "cmdline").find("/lease.sh") != std::string::npos;
        if (adopted && ::waitpid(child, nullptr, WNOHANG) == 0 && name != "nodgate-daemon" && !far) {
            named += elided(replaced(procLine(child, "cmdline"), std::string(1, '\0'), " "), 200) + " (" +
                     name + ", in " + procLine(child, "wchan") + ")\n";
        }
    }
    return named;
}

bool killOwn(pid_t process) {
    const Fd handle(static_cast<int>(::syscall(SYS_pidfd_open, process, 0)));
    pollfd ended{handle.get(), POLLIN, 0};
    return handle && runtime::isDescendant(process, ::getpid()) && ::poll(&ended, 1, 0) == 0 &&
           ::syscall(SYS_pidfd_send_signal, handle.get(), SIGKILL, nullptr, 0) == 0 &&
           ::poll(&ended, 1, patienceMs) == 1;
}

} // namespace nodgate::test
