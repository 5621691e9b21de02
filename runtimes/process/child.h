#pragma once

#include "core/base/fd.h"
#include "core/base/files.h"

#include <sys/types.h>

#include <map>
#include <vector>

namespace nodgate::runtime {

using Environment = std::map<std::string, std::string>;

/// "NAME=value" for each variable.
std::vector<std::string> environmentList(const Environment& environment);
/// The null-ended array that exec takes; it points into `strings`.
std::vector<char*> execArray(const std::vector<std::string>& strings);
/// A wait status as a shell reports it: the exit code, or 128 plus the signal.
int shellStatus(int waitStatus);

/// A child process in a session of its own. It is killed with the object.
class Child {
public:
    /// `descriptors[n]` becomes the child's descriptor n; -1 gives /dev/null. It inherits no other.
    Child(const std::vector<std::string>& arguments, const Environment& environment,
          const std::vector<int>& descriptors);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    pid_t pid() const { return m_pid; }
    /// Becomes readable when the child ends.
    int endedFd() const { return m_ended.get(); }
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

/// The first executable file called `name` in a colon-separated list of absolute folders.
fs::path findOnPath(std::string_view name, std::string_view path);

} // namespace nodgate::runtime
