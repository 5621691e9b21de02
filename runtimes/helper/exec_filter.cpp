#include "runtimes/helper/exec_filter.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstddef>

namespace nodgate::helper {
namespace {

// Newer than Debian 12's headers.
constexpr unsigned long setListenerFlags = SECCOMP_IOW(4, __u64);
constexpr unsigned long wakeOnSameCpu = 1;

/// It need not tell ABIs apart, since the run's other filter kills whoever uses a foreign one.
int loadExecFilter(unsigned long flags) {
    std::array<sock_filter, 11> steps{{
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_execve, 8, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_execveat, 7, 0),
        // The arguments of a process that is not dumpable cannot be read, and it could start nothing.
        // So that request succeeds and does nothing.
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_prctl, 0, 5),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[0])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PR_SET_DUMPABLE, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[1])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
    }};
    const sock_fprog program{steps.size(), steps.data()};
    return static_cast<int>(
        ::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER | flags, &program));
}

} // namespace

ExecFilter::ExecFilter() : m_listener(loadExecFilter(SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)) {
    if (!m_listener && errno == EINVAL) {
        m_ignoresSignals = false;
        m_listener.reset(loadExecFilter(0));
    }
    if (!m_listener) {
        throw cannotStart(systemError("cannot gate the run's commands").what(),
                          "That needs Linux 5.5 or later, and no other seccomp listener above nodgate.");
    }
    ::ioctl(fd(), setListenerFlags, wakeOnSameCpu); // Only quicker, so it may fail.
}

std::optional<Notification> ExecFilter::receive() const {
    seccomp_notif call{};
    if (::ioctl(fd(), SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) {
        return std::nullopt;
    }
    const auto& given = call.data.args;
    const auto thread = static_cast<pid_t>(call.pid);
    if (call.data.nr == SYS_execve) {
        return Notification{call.id, thread, AT_FDCWD, given[0], given[1]};
    }
    return Notification{call.id,  thread,   static_cast<int>(given[0]),
                        given[1], given[2], static_cast<int>(given[4])};
}

bool ExecFilter::waits(std::uint64_t id) const {
    return ::ioctl(fd(), SECCOMP_IOCTL_NOTIF_ID_VALID, &id) == 0;
}

bool ExecFilter::answer(std::uint64_t id, int error) const {
    seccomp_notif_resp reply{
        .id = id, .error = -error, .flags = error == 0 ? __u32{SECCOMP_USER_NOTIF_FLAG_CONTINUE} : 0};
    return ::ioctl(fd(), SECCOMP_IOCTL_NOTIF_SEND, &reply) == 0;
}

} // namespace nodgate::helper
