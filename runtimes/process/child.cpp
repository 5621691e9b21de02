#include "runtimes/process/child.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace nodgate::runtime {

std::vector<std::string> environmentList(const Environment& environment) {
    std::vector<std::string> list;
    for (const auto& [name, value] : environment) {
        list.push_back(join({name, value}, "="));
    }
    return list;
}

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
             const std::vector<int>& descriptors) {
    const int count = static_cast<int>(descriptors.size());
    const Fd null(::open("/dev/null", O_RDWR | O_CLOEXEC));
    // Copies above the child's range, so that placing one cannot overwrite another.
    std::vector<Fd> copies;
    for (const int descriptor : descriptors) {
        if (!copies.emplace_back(::fcntl(descriptor < 0 ? null.get() : descriptor, F_DUPFD_CLOEXEC, count))) {
            throw systemError("cannot start " + arguments.front());
        }
    }
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    for (int target = 0; target < count; ++target) {
        ::posix_spawn_file_actions_adddup2(&actions, copies[target].get(), target);
    }
    ::posix_spawn_file_actions_addclosefrom_np(&actions, count);

    posix_spawnattr_t attributes;
    sigset_t signals;
    ::posix_spawnattr_init(&attributes);
    ::sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes, &signals);
    ::sigfillset(&signals);
    ::posix_spawnattr_setsigdefault(&attributes, &signals);
    ::posix_spawnattr_setflags(&attributes,
                               POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    const int failure =
        ::posix_spawn(&m_pid, arguments.front().c_str(), &actions, &attributes, execArray(arguments).data(),
                      execArray(environmentList(environment)).data());
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) {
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

fs::path findOnPath(std::string_view name, std::string_view path) {
    for (const std::string& folder : split(path, ':')) {
        fs::path candidate = fs::path(folder) / name;
        std::error_code ignored;
        if (candidate.is_absolute() && fs::is_regular_file(candidate, ignored) &&
            ::access(candidate.c_str(), X_OK) == 0) {
            return candidate;
        }
    }
    return {};
}

} // namespace nodgate::runtime
