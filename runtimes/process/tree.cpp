#include "runtimes/process/tree.h"

#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <set>

namespace nodgate::runtime {
namespace {

struct ProcessInfo {
    pid_t pid;
    pid_t parent;
    char state;
};

std::optional<ProcessInfo> inspectProcess(pid_t pid) {
    const Fd file(::open(("/proc/" + std::to_string(pid) + "/stat").c_str(), O_RDONLY | O_CLOEXEC));
    std::string line(256, '\0');
    line.resize(std::max<ssize_t>(0, ::read(file.get(), line.data(), line.size())));
    // "PID (NAME) STATE PARENT ...", where the process chooses NAME.
    const auto nameEnd = line.rfind(") ");
    if (nameEnd == std::string::npos) {
        return std::nullopt;
    }
    const auto fields = split(std::string_view(line).substr(nameEnd + 2), ' ');
    const auto parent = fields.size() > 2 ? parseInteger(fields[1]) : std::nullopt;
    return parent ? std::optional(ProcessInfo{pid, static_cast<pid_t>(*parent), fields[0][0]}) : std::nullopt;
}

/// Parents come before their children.
std::vector<ProcessInfo> descendantsOf(pid_t root) {
    std::multimap<pid_t, ProcessInfo> byParent;
    for (const auto& entry : fs::directory_iterator("/proc")) {
        const auto pid = parseInteger(entry.path().filename().native());
        if (const auto info = pid ? inspectProcess(static_cast<pid_t>(*pid)) : std::nullopt) {
            byParent.emplace(info->parent, *info);
        }
    }
    std::vector<ProcessInfo> found;
    const auto addChildren = [&](pid_t parent) {
        while (const auto child = byParent.extract(parent)) {
            found.push_back(child.mapped());
        }
    };
    addChildren(root);
    for (std::size_t next = 0; next < found.size(); ++next) {
        addChildren(found[next].pid);
    }
    return found;
}

/// A signal is only queued. A shell that is woken by it, and finds its job stopped already, would
/// take the terminal back. `patience` is in milliseconds, and is used up.
void awaitStop(pid_t pid, int& patience) {
    for (auto info = inspectProcess(pid); patience > 0 && info && (info->state == 'R' || info->state == 'S');
         info = inspectProcess(pid), --patience) {
        ::usleep(1000);
    }
}

/// Signals descendants until a pass finds no new one, as a process may fork while the list is read.
std::vector<ProcessInfo> sweep(pid_t root, int signal) {
    constexpr int mostPasses = 100;
    std::vector<ProcessInfo> reached;
    std::set<pid_t> seen;
    int patience = signal == SIGSTOP ? 1000 : 0;
    for (int pass = 0; pass < mostPasses; ++pass) {
        const std::size_t before = reached.size();
        for (const ProcessInfo& process : descendantsOf(root)) {
            if (seen.insert(process.pid).second) {
                if (seen.contains(process.parent)) {
                    awaitStop(process.parent, patience);
                }
                ::kill(process.pid, signal);
                reached.push_back(process);
            }
        }
        if (reached.size() == before) {
            break;
        }
    }
    return reached;
}

} // namespace

bool isDescendant(pid_t process, pid_t root) {
    for (auto info = inspectProcess(process); info; info = inspectProcess(info->parent)) {
        if (info->parent == root) {
            return true;
        }
    }
    return false;
}

void signalDescendants(pid_t root, int signal) {
    for (const ProcessInfo& process : descendantsOf(root)) {
        ::kill(process.pid, signal);
    }
}

std::vector<pid_t> freezeDescendants(pid_t root) {
    std::vector<pid_t> frozen;
    for (const ProcessInfo& process : sweep(root, SIGSTOP)) {
        if (process.state != 'T') {
            frozen.push_back(process.pid);
        }
    }
    return frozen;
}

void thawDescendants(pid_t root, const std::vector<pid_t>& frozen) {
    const std::set<pid_t> wanted(frozen.begin(), frozen.end());
    const std::vector<ProcessInfo> all = descendantsOf(root);
    std::for_each(all.rbegin(), all.rend(), [&](const ProcessInfo& process) {
        if (wanted.contains(process.pid)) {
            ::kill(process.pid, SIGCONT);
        }
    });
}

void killDescendants(pid_t root) {
    sweep(root, SIGKILL);
}

} // namespace nodgate::runtime
