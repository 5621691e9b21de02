#pragma once

#include "core/base/fd.h"
#include "runtimes/process/environment.h"

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <vector>

namespace nodgate::runtime {

/// The null-ended array that exec takes; it points into `strings`.
std::vector<char*> execArray(const std::vector<std::string>& strings);
/// A wait status as a shell reports it: the exit code, or 128 plus the signal.
int shellStatus(int waitStatus);

/// Ends a child whose parent is killed, and so runs no destructor. The parent is the thread that started it.
struct Tie {
    int signal;
    bool sharesTerminal = false; ///< The child stays in its parent's session.
};

/// A child process in a session of its own. It is killed with the object.
class Child {
public:
    /// `descriptors[n]` becomes the child's descriptor n; -1 gives /dev/null. It inherits no other.
    /// With a `tie`, a program that cannot be executed does not throw: it says why, and exits with 126.
    Child(const std::vector<std::string>& arguments, const Environment& environment,
          const std::vector<int>& descriptors, std::optional<Tie> tie = {});
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    pid_t pid() const { return m_pid; }
    /// Becomes readable when the child ends.
    int endedFd() const { return m_ended.get(); }
    /// Whether it has ended by then. A signal does not cut the wait short.
    bool endsWithin(std::chrono::milliseconds limit) const;
    /// Waits for the end and returns the shell status.
    int wait();

private:
    pid_t m_pid = 0;
    Fd m_ended;
    int m_status = -1;
};

/// An unnamed file that collects what a child writes on standard error.
class ErrorCapture {
public:
    ErrorCapture();
    int fd() const { return m_file.get(); }
    /// The start of it, trimmed.
    std::string text(std::size_t limit = 2000) const;

private:
    Fd m_file;
};

} // namespace nodgate::runtime
