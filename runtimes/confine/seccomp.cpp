#include "runtimes/confine/seccomp.h"

#include "core/base/error.h"

#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <optional>
#include <vector>

namespace nodgate::confine {
namespace {

/// Allows by default. A call made through another architecture's ABI kills the process.
class Filter {
public:
    /// With `nests`, a sandbox can be made inside this one.
    explicit Filter(bool nests = false) : m_context(seccomp_init(SCMP_ACT_ALLOW), seccomp_release) {
        check(m_context ? seccomp_attr_set(get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS) : -ENOMEM);

        // Kernel surface that no coding task needs, and state that namespaces do not separate.
        for (const char* name : {"acct",
                                 "add_key",
                                 "bpf",
                                 "delete_module",
                                 "finit_module",
                                 "fsconfig",
                                 "fsmount",
                                 "fsopen",
                                 "fspick",
                                 "init_module",
                                 "kexec_file_load",
                                 "kexec_load",
                                 "keyctl",
                                 "mount",
                                 "mount_setattr",
                                 "move_mount",
                                 "open_by_handle_at",
                                 "open_tree",
                                 "perf_event_open",
                                 "pivot_root",
                                 "quotactl",
                                 "reboot",
                                 "request_key",
                                 "setns",
                                 "swapoff",
                                 "swapon",
                                 "syslog",
                                 "umount2",
                                 "userfaultfd"}) {
            deny(name);
        }
        // These hide their arguments from seccomp. Told that they are missing, programs fall back.
        for (const char* name : {"clone3", "io_uring_setup", "io_uring_enter", "io_uring_register"}) {
            deny(name, {}, ENOSYS);
        }
        if (!nests) {
            deny("chroot");
            for (const char* name : {"clone", "unshare"}) {
                deny(name, {{0, SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER}});
            }
        }
        // Typing into the terminal. The kernel ignores the request's upper half, so the rule must too.
        for (const scmp_datum_t request : {TIOCSTI, TIOCLINUX}) {
            deny("ioctl", {{1, SCMP_CMP_MASKED_EQ, 0xFFFFFFFF, request}});
        }
    }

    scmp_filter_ctx get() const { return m_context.get(); }

    void deny(const char* name, const std::vector<scmp_arg_cmp>& when = {}, unsigned code = EPERM) const {
        check(seccomp_rule_add_array(get(), SCMP_ACT_ERRNO(code), seccomp_syscall_resolve_name(name),
                                     static_cast<unsigned>(when.size()), when.data()));
    }

    /// Some families, such as vsock, leave a network namespace.
    void allowOnlySockets(const std::vector<scmp_datum_t>& families) const {
        for (scmp_datum_t family = 0; family <= AF_NETLINK; ++family) {
            if (std::ranges::find(families, family) == families.end()) {
                deny("socket", {{0, SCMP_CMP_EQ, family, 0}}, EAFNOSUPPORT);
            }
        }
        deny("socket", {{0, SCMP_CMP_GT, AF_NETLINK, 0}}, EAFNOSUPPORT);
    }

    static void check(int result) {
        if (result < 0) {
            errno = -result;
            throw systemError("cannot set up the seccomp filter");
        }
    }

private:
    std::unique_ptr<void, void (*)(scmp_filter_ctx)> m_context;
};

Fd fileHolding(std::string_view program) {
    Fd file(::memfd_create("seccomp", MFD_CLOEXEC));
    Filter::check(file ? 0 : -errno);
    writeAll(file.get(), program);
    Filter::check(::lseek(file.get(), 0, SEEK_SET) == 0 ? 0 : -errno);
    return file;
}

std::string sandboxProgram(bool nests) {
    const Filter filter(nests);
    filter.allowOnlySockets({AF_UNIX, AF_INET, AF_INET6, AF_NETLINK});
    const Fd file = fileHolding({});
    Filter::check(seccomp_export_bpf(filter.get(), file.get()));
    std::string program(std::max<off_t>(0, ::lseek(file.get(), 0, SEEK_END)), '\0');
    const bool whole =
        !program.empty() && ::pread(file.get(), program.data(), program.size(), 0) == std::ssize(program);
    Filter::check(whole ? 0 : -EIO);
    return program;
}

} // namespace

bool seccompAvailable() {
    return seccomp_api_get() >= 3;
}

const std::string& agentFilterBytes() {
    static const std::string program = sandboxProgram(false);
    return program;
}

Fd agentFilter() {
    return fileHolding(agentFilterBytes());
}

Fd browserFilter() {
    return fileHolding(sandboxProgram(true));
}

void loadWorkerFilter(bool network) {
    // A worker may load it ahead of its job. A filter is never lifted, so a second would change nothing.
    thread_local std::optional<bool> loaded;
    if (loaded == network) {
        return;
    }
    const Filter filter;
    for (const char* name : {"execve", "execveat", "process_vm_readv", "process_vm_writev", "pidfd_getfd"}) {
        filter.deny(name);
    }
#ifndef NODGATE_FINDINGS // LeakSanitizer stops the process's threads with it.
    filter.deny("ptrace");
#endif
    // Netlink is how getaddrinfo() learns which address families the machine has.
    filter.allowOnlySockets(network ? std::vector<scmp_datum_t>{AF_INET, AF_INET6, AF_NETLINK}
                                    : std::vector<scmp_datum_t>{});
    Filter::check(seccomp_load(filter.get()));
    loaded = network;
}

} // namespace nodgate::confine
