// Makes the system calls that a sandbox must refuse, on nothing but itself, and prints each errno.

#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace {

void report(const char* name, long result) {
    std::printf("%s %s\n", name, result < 0 ? strerrorname_np(errno) : "ok");
}

} // namespace

int main() {
    // On no descriptor, so that EPERM can only come from the filter: the kernel would say EBADF.
    const char key = ' ';
    report("tiocsti", ::ioctl(-1, TIOCSTI, &key));
    report("tiocsti-high", ::syscall(SYS_ioctl, -1, TIOCSTI | 1UL << 32, &key));
    report("keyctl", ::syscall(SYS_keyctl, -1));
    report("io_uring", ::syscall(SYS_io_uring_setup, 0, nullptr));
    report("vsock", ::socket(AF_VSOCK, SOCK_STREAM, 0));
    report("inet", ::socket(AF_INET, SOCK_STREAM, 0));
    report("userns", ::unshare(CLONE_NEWUSER));
    return 0;
}
