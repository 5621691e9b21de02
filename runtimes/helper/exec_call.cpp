#include "runtimes/helper/exec_call.h"

#include "core/base/text.h"
#include "core/toolserver/wire.h"
#include "runtimes/helper/processes.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cstring>

namespace nodgate::helper {
namespace {

/// Counted as the kernel counts its own limit: each word, its end and its pointer.
constexpr std::size_t mostArgumentBytes = std::size_t{2} << 20;
constexpr std::string_view ownPath = "/nodgate/helper";

struct Unreadable {
    int error;
    std::string fault;
};

/// Another process's memory, of which it keeps the page that was read last.
class Memory {
public:
    explicit Memory(pid_t thread) : m_thread(thread) {}

    /// It stops soon after `limit`.
    std::string text(std::uint64_t address, std::size_t limit) {
        std::string text;
        while (text.size() <= limit) {
            const std::string_view rest = from(address + text.size());
            const std::size_t end = rest.find('\0');
            text.append(rest.substr(0, end));
            if (end != std::string_view::npos) {
                break;
            }
        }
        return text;
    }

    std::uint64_t pointer(std::uint64_t address) {
        std::uintptr_t value = 0;
        std::string bytes(from(address).substr(0, sizeof value));
        if (bytes.size() < sizeof value) {
            bytes.append(from(address + bytes.size()).substr(0, sizeof value));
        }
        std::memcpy(&value, bytes.data(), sizeof value);
        return value;
    }

private:
    bool readPage(std::uint64_t start) {
        const iovec ours{m_page.data(), m_page.size()};
        const iovec theirs{std::bit_cast<void*>(static_cast<std::uintptr_t>(start)), m_page.size()};
        if (::process_vm_readv(m_thread, &ours, 1, &theirs, 1, 0) >= 0) {
            return true;
        }
        if (errno != EPERM && errno != ENOSYS) {
            return false;
        }
        // containerd 1.6's default filter lacks that call. The file asks for the same right.
        const Fd file(::open(procPath(m_thread, "mem").c_str(), O_RDONLY | O_CLOEXEC));
        return file && ::pread(file.get(), m_page.data(), m_page.size(), static_cast<off_t>(start)) ==
                           std::ssize(m_page);
    }

    std::string_view from(std::uint64_t address) {
        const std::uint64_t start = address - address % m_page.size();
        if (start != m_start) {
            if (!readPage(start)) {
                throw errno == EFAULT || errno == EIO
                    ? Unreadable{EFAULT, "Its arguments are not in the caller's memory."}
                    : Unreadable{EACCES, "Its arguments cannot be read. The caller's own program must be "
                                         "readable, and kernel.yama.ptrace_scope at most 1."};
            }
            m_start = start;
        }
        return std::string_view(m_page.data(), m_page.size()).substr(address - start);
    }

    pid_t m_thread;
    std::optional<std::uint64_t> m_start;
    std::array<char, 4096> m_page{};
};

std::vector<std::string> readArguments(const Notification& call, Memory& strings) {
    Memory pointers(call.thread);
    std::vector<std::string> words;
    std::size_t bytes = 0;
    for (std::uint64_t at = call.arguments; at != 0; at += sizeof(void*)) {
        const std::uint64_t word = pointers.pointer(at);
        if (word == 0) {
            break;
        }
        words.push_back(strings.text(word, mostArgumentBytes));
        bytes += words.back().size() + 1 + sizeof(void*);
        if (bytes > mostArgumentBytes) {
            throw Unreadable{E2BIG, "Its arguments are past the limit of 2 MiB. Pass them in a file."};
        }
    }
    return words;
}

/// The name under which this process finds the file that the caller means.
std::string nameFromHere(const Notification& call, const std::string& given, const std::string& base) {
    for (const auto& [theirs, below] : {std::pair<std::string_view, const char*>{"/proc/self/", ""},
                                        {"/proc/thread-self/", ""},
                                        {"/dev/fd/", "fd/"}}) {
        if (given.starts_with(theirs)) {
            return procPath(call.thread, below + given.substr(theirs.size()));
        }
    }
    if (given.starts_with('/') || (given.empty() && (call.flags & AT_EMPTY_PATH) == 0)) {
        return given;
    }
    return given.empty() ? base : base + "/" + given;
}

/// Returns the error that the kernel would give. Such a call is failed here and never let go on, or
/// a file that appeared a moment later would start unjudged.
int locateProgram(const Notification& call, const std::string& given, ExecCall& found) {
    const std::string base =
        procPath(call.thread, call.folder == AT_FDCWD ? "cwd" : "fd/" + std::to_string(call.folder));
    const std::string name = nameFromHere(call, given, base);
    const Fd file(::open(name.c_str(), O_PATH | O_CLOEXEC));
    struct stat status {};
    if (!file || ::fstat(file.get(), &status) != 0 || ::access(name.c_str(), X_OK) != 0) {
        return errno;
    }
    found.realPath = linkTarget("/proc/self/fd/" + std::to_string(file.get()));
    // A link that leads through /proc/self means another file here than it does to the caller.
    if (!S_ISREG(status.st_mode) || found.realPath.empty() ||
        (found.realPath == ownPath && given != ownPath)) {
        return EACCES;
    }
    found.cwd = linkTarget(procPath(call.thread, "cwd"));
    if (given.empty() || given.starts_with("/proc/") || given.starts_with("/dev/fd/")) {
        found.path = found.realPath;
    } else if (given.starts_with('/')) {
        found.path = given;
    } else {
        const fs::path folder = call.folder == AT_FDCWD ? found.cwd : linkTarget(base);
        found.path = (folder / given).lexically_normal();
    }
    return 0;
}

} // namespace

ExecCall readCall(const Notification& call) {
    ExecCall found;
    try {
        Memory memory(call.thread);
        found.path = memory.text(call.path, PATH_MAX);
        found.error = locateProgram(call, std::string(found.path), found);
        if (found.error == 0) {
            found.arguments = readArguments(call, memory);
        }
    } catch (Unreadable& unreadable) {
        found.error = unreadable.error;
        found.fault = std::move(unreadable.fault);
    }
    return found;
}

bool startsOwnHook(const ExecCall& call) {
    const std::vector<std::string>& words = call.arguments;
    // The gate judges what these carry, and a receipt of their words would hold a message's text.
    // By the real path, since ".." after a symlink makes the other one name any file.
    if (call.realPath == call.path && (call.path == ownPath || call.path == toolserver::programInside)) {
        return true;
    }
    if (words.size() != 3 || (words[1] != "-c" && words[1] != "-lc") ||
        !words[2].starts_with(std::string(ownPath) + " ")) {
        return false;
    }
    const fs::path shell = fs::path(call.realPath).filename();
    // Anywhere else, the name is one that the agent may have given to any program.
    const bool installed =
        std::ranges::any_of(std::array{"/bin/", "/usr/", "/nix/store/"},
                            [&call](const char* folder) { return call.realPath.starts_with(folder); });
    return installed && (shell == "sh" || shell == "dash" || shell == "bash" || shell == "zsh") &&
           std::ranges::all_of(words[2], [](unsigned char letter) {
               return std::isalnum(letter) != 0 || std::strchr(" /_.:=-", letter) != nullptr;
           });
}

} // namespace nodgate::helper
