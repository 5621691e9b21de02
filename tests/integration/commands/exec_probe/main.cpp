// Starts `touch WAY` in each way that a program can be started, and prints the status or the errno.

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <thread>

namespace {

constexpr const char* touch = "/usr/bin/touch";

/// `start` returns only where it fails.
void attempt(const char* way, void (*start)(char** words)) {
    std::array<const char*, 3> words{"touch", way, nullptr};
    const pid_t child = ::fork();
    if (child == 0) {
        start(const_cast<char**>(words.data()));
        ::_exit(errno);
    }
    int status = 0;
    ::waitpid(child, &status, 0);
    ::dprintf(STDOUT_FILENO, "%s %s\n", way, status == 0 ? "ok" : strerrorname_np(WEXITSTATUS(status)));
}

} // namespace

int main() {
    attempt("spawn", [](char** words) {
        pid_t child = 0;
        const int error = ::posix_spawnp(&child, "touch", nullptr, nullptr, words, environ);
        ::wait(nullptr);
        errno = error;
    });
    attempt("thread", [](char** words) {
        int error = 0;
        std::thread([&] {
            ::execv(touch, words);
            error = errno;
        }).join();
        errno = error;
    });
    attempt("descriptor", [](char** words) { ::fexecve(::open(touch, O_RDONLY), words, environ); });
    attempt("folder", [](char** words) {
        ::syscall(SYS_execveat, ::open("/usr/bin", O_RDONLY), "touch", words, environ, 0);
    });
    attempt("proc", [](char** words) {
        ::dup2(::open(touch, O_RDONLY), 9);
        ::execv("/proc/self/fd/9", words);
    });
    attempt("undumpable", [](char** words) {
        ::prctl(PR_SET_DUMPABLE, 0);
        ::execv(touch, words);
    });
    attempt("unmapped", [](char**) { ::syscall(SYS_execve, touch, 8, environ); });
    attempt("huge", [](char**) {
        static std::array<char, 100'000> word;
        std::memset(word.data(), 'x', word.size() - 1);
        std::array<char*, 32> many{};
        many.fill(word.data());
        many.back() = nullptr;
        ::execv(touch, many.data());
    });
    return 0;
}
