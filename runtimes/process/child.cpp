#include "runtimes/process/child.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

namespace nodgate::runtime {
namespace {

struct Program {
    std::vector<char*> arguments;
    std::vector<char*> environment;
    std::vector<Fd> descriptors;

    int count() const { return static_cast<int>(descriptors.size()); }
};

/// Returns 0, or an error's number.
int spawn(pid_t& child, const Program& program) {
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    for (int target = 0; target < program.count(); ++target) {
        ::posix_spawn_file_actions_adddup2(&actions, program.descriptors[target].get(), target);
    }
    ::posix_spawn_file_actions_addclosefrom_np(&actions, program.count());

    posix_spawnattr_t attributes;
    sigset_t signals;
    ::posix_spawnattr_init(&attributes);
    ::sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes, &signals);
    ::sigfillset(&signals);
    ::posix_spawnattr_setsigdefault(&attributes, &signals);
    ::posix_spawnattr_setflags(&attributes,
                               POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    const int failure = ::posix_spawn(&child, program.arguments.front(), &actions, &attributes,
                                      program.arguments.data(), program.environment.data());
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/// The same by fork(), since posix_spawn() cannot ask for a signal at the parent's death.
int spawnTied(pid_t& child, const Program& program, Tie tie) {
    const pid_t parent = ::getpid();
    child = ::fork();
    if (child != 0) {
        return child < 0 ? errno : 0;
    }
    // The parent may have gone before the request took effect.
    bool ready = (tie.sharesTerminal || ::setsid() >= 0) && ::prctl(PR_SET_PDEATHSIG, tie.signal) == 0 &&
                 ::getppid() == parent;
    for (int target = 0; ready && target < program.count(); ++target) {
        ready = ::dup2(program.descriptors[target].get(), target) >= 0;
    }
    if (ready) {
        ::closefrom(program.count());
        ::execve(program.arguments.front(), program.arguments.data(), program.environment.data());
        std::perror(program.arguments.front());
    }
    ::_exit(126);
}

} // namespace

std::vector<char*> execArray(const std::vector<std::string>& strings) {
    std::vector<char*> array;
    array.reserve(strings.size() + 1);
    for (const std::string& text : strings) {
        array.push_back(const_cast<char*>(text.c_str()));
    }
    array.push_back(nullptr);
    return array;
}

int shellStatus(int waitStatus) {
    return WIFSIGNALED(waitStatus) ? 128 + WTERMSIG(waitStatus) : WEXITSTATUS(waitStatus);
}

Child::Child(const std::vector<std::string>& arguments, const Environment& environment,
             const std::vector<int>& descriptors, std::optional<Tie> tie) {
    const int count = static_cast<int>(descriptors.size());
    const Fd null(::open("/dev/null", O_RDWR | O_CLOEXEC));
    // Copies above the child's range, so that placing one cannot overwrite another.
    std::vector<Fd> copies;
    for (const int descriptor : descriptors) {
        if (!copies.emplace_back(::fcntl(descriptor < 0 ? null.get() : descriptor, F_DUPFD_CLOEXEC, count))) {
            throw systemError("cannot start " + arguments.front());
        }
    }
    const std::vector<std::string> variables = environmentList(environment);
    const Program program{execArray(arguments), execArray(variables), std::move(copies)};
    if (const int failure = tie ? spawnTied(m_pid, program, *tie) : spawn(m_pid, program); failure != 0) {
        errno = failure;
        throw systemError("cannot start " + arguments.front());
    }
    m_ended.reset(static_cast<int>(::syscall(SYS_pidfd_open, m_pid, 0)));
    if (!m_ended) {
        const int cause = errno;
        ::kill(m_pid, SIGKILL);
        wait();
        errno = cause;
        throw systemError("cannot watch " + arguments.front());
    }
}

Child::~Child() {
    if (m_status < 0) {
        ::kill(m_pid, SIGKILL);
        wait();
    }
}

bool Child::endsWithin(std::chrono::milliseconds limit) const {
    using namespace std::chrono;
    const steady_clock::time_point end = steady_clock::now() + limit;
    for (pollfd ended{endedFd(), POLLIN, 0};;) {
        const milliseconds left = std::max(ceil<milliseconds>(end - steady_clock::now()), 0ms);
        if (const int ready = ::poll(&ended, 1, static_cast<int>(left.count()));
            ready >= 0 || errno != EINTR) {
            return ready == 1;
        }
    }
}

int Child::wait() {
    if (m_status < 0) {
        int status = 0;
        while (::waitpid(m_pid, &status, 0) < 0 && errno == EINTR) {
        }
        m_status = shellStatus(status);
    }
    return m_status;
}

ErrorCapture::ErrorCapture() : m_file(::memfd_create("stderr", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
    if (!m_file) {
        throw systemError("cannot make an unnamed file");
    }
}

std::string ErrorCapture::text(std::size_t limit) const {
    std::string bytes(limit, '\0');
    bytes.resize(std::max<ssize_t>(0, ::pread(fd(), bytes.data(), bytes.size(), 0)));
    return std::string(trimmed(bytes));
}

} // namespace nodgate::runtime
