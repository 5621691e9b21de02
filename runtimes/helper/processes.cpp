#include "runtimes/helper/processes.h"

#include "core/base/fd.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstring>

namespace nodgate::helper {
namespace {

struct Status {
    pid_t parent = 0;
    std::int64_t start = 0;
};

/// Nothing for a process that has ended.
std::optional<Status> statusOf(pid_t process) {
    const Fd file(::open(procPath(process, "stat").c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 512> line{};
    // "PID (NAME) STATE PARENT ...", where the process chooses NAME.
    const char* nameEnd =
        ::read(file.get(), line.data(), line.size() - 1) > 0 ? ::strrchr(line.data(), ')') : nullptr;
    if (nameEnd == nullptr || nameEnd[2] == 'Z') {
        return std::nullopt;
    }
    const char* start = nameEnd;
    for (int field = 2; field < 22 && start != nullptr; ++field) {
        start = ::strchr(start + 1, ' ');
    }
    return Status{static_cast<pid_t>(std::strtol(nameEnd + 3, nullptr, 10)),
                  start != nullptr ? std::strtoll(start, nullptr, 10) : 0};
}

pid_t processOf(pid_t thread) {
    if (::syscall(SYS_tgkill, thread, thread, 0) == 0) {
        return thread;
    }
    const std::string status = fileStart(procPath(thread, "status"), 512);
    const std::size_t at = status.find("\nTgid:");
    return at == std::string::npos ? 0 : static_cast<pid_t>(std::strtol(&status[at + 6], nullptr, 10));
}

} // namespace

std::string procPath(pid_t process, const std::string& name) {
    return "/proc/" + std::to_string(process) + "/" + name;
}

std::string linkTarget(const std::string& link) {
    constexpr std::string_view deleted = " (deleted)";
    std::array<char, PATH_MAX> buffer; // Filled by readlink().
    const std::string_view target(
        buffer.data(), std::max<ssize_t>(0, ::readlink(link.c_str(), buffer.data(), buffer.size())));
    return std::string(target.substr(0, target.size() - (target.ends_with(deleted) ? deleted.size() : 0)));
}

std::string fileStart(const std::string& path, std::size_t limit) {
    std::error_code ignored;
    const Fd file(fs::is_regular_file(path, ignored) ? ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)
                                                     : -1);
    std::string text;
    std::array<char, 16384> buffer; // Filled by read().
    for (ssize_t count = 0;
         text.size() < limit && (count = ::read(file.get(), buffer.data(), buffer.size())) > 0;) {
        text.append(buffer.data(), static_cast<std::size_t>(count));
    }
    return text.substr(0, limit);
}

Json lineageOf(pid_t thread) {
    constexpr std::size_t deepest = 64;
    const pid_t self = ::getpid();
    Json lineage = Json::array();
    for (pid_t process = processOf(thread); process != self && lineage.items().size() < deepest;) {
        const auto status = statusOf(process);
        if (!status) {
            break;
        }
        lineage.push(Json::array({process, status->start}));
        process = status->parent;
    }
    return lineage;
}

bool isAlive(const Json& process) {
    const auto status = statusOf(static_cast<pid_t>(process.items().at(0).integer()));
    return status && status->start == process.items().at(1).integer();
}

void tellProcess(pid_t process, std::string_view text) {
    const Fd handle(static_cast<int>(::syscall(SYS_pidfd_open, process, 0)));
    Fd errors(static_cast<int>(::syscall(SYS_pidfd_getfd, handle.get(), STDERR_FILENO, 0)));
    // An engine may forbid that call. A file is not opened anew, as the agent may only have read it.
    const std::string name = procPath(process, "fd/2");
    if (std::error_code ignored;
        !errors && (fs::is_fifo(name, ignored) || fs::is_character_file(name, ignored))) {
        errors.reset(::open(name.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    }
    if (pollfd room{errors.get(), POLLOUT, 0}; ::poll(&room, 1, 0) == 1) {
        const std::string line = elided(text, PIPE_BUF - 4) + "\n";
        std::ignore = ::write(errors.get(), line.data(), line.size());
    }
}

} // namespace nodgate::helper
