#include "runtimes/process/tree.h"

#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <functional>
#include <map>
#include <set>

namespace nodgate::runtime {
namespace {

struct ProcessInfo {
    pid_t pid;
    pid_t parent;
    char state;
    std::int64_t ticks = 0;
    std::int64_t pages = 0;
};

std::optional<ProcessInfo> inspectProcess(pid_t pid) {
    const Fd file(::open(("/proc/" + std::to_string(pid) + "/stat").c_str(), O_RDONLY | O_CLOEXEC));
    std::string line(512, '\0');
    line.resize(std::max<ssize_t>(0, ::read(file.get(), line.data(), line.size())));
    // "PID (NAME) STATE PARENT ...", where the process chooses NAME.
    const auto nameEnd = line.rfind(") ");
    if (nameEnd == std::string::npos) {
        return std::nullopt;
    }
    const auto fields = split(std::string_view(line).substr(nameEnd + 2), ' ');
    if (fields.size() < 23) {
        return std::nullopt;
    }
    const auto number = [&fields](std::size_t at) { return parseInteger(fields[at]).value_or(0); };
    return ProcessInfo{pid, static_cast<pid_t>(number(1)), fields[0][0],
                       number(11) + number(12) + number(13) + number(14), number(21)};
}

std::multimap<pid_t, ProcessInfo> processesByParent() {
    std::multimap<pid_t, ProcessInfo> byParent;
    for (const auto& entry : fs::directory_iterator("/proc")) {
        const auto pid = parseInteger(entry.path().filename().native());
        if (const auto info = pid ? inspectProcess(static_cast<pid_t>(*pid)) : std::nullopt) {
            byParent.emplace(info->parent, *info);
        }
    }
    return byParent;
}

/// Parents come before their children. They are taken out of `byParent`.
std::vector<ProcessInfo> takeDescendants(std::multimap<pid_t, ProcessInfo>& byParent, pid_t root) {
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

std::vector<ProcessInfo> descendantsOf(pid_t root) {
    auto byParent = processesByParent();
    return takeDescendants(byParent, root);
}

/// A signal is only queued. A shell that is woken by it, and finds its job stopped already, would
/// take the terminal back. `patience` is in milliseconds, and is used up.
void awaitStop(pid_t pid, int& patience) {
    for (auto info = inspectProcess(pid); patience > 0 && info && (info->state == 'R' || info->state == 'S');
         info = inspectProcess(pid), --patience) {
        ::usleep(1000);
    }
}

bool startedWith(pid_t pid, std::string_view variable) {
    // Empty where the process has ended, or is another user's.
    std::ifstream environment("/proc/" + std::to_string(pid) + "/environ");
    for (std::string each; std::getline(environment, each, '\0');) {
        if (each == variable) {
            return true;
        }
    }
    return false;
}

std::vector<ProcessInfo> markedTrees(std::string_view variable) {
    auto byParent = processesByParent();
    const pid_t self = ::getpid();
    takeDescendants(byParent, self);
    std::erase_if(byParent, [self](const auto& entry) { return entry.second.pid == self; });
    std::vector<ProcessInfo> found;
    for (const auto& [parent, process] : std::multimap(byParent)) {
        if (startedWith(process.pid, variable)) {
            found.push_back(process);
            std::ranges::copy(takeDescendants(byParent, process.pid), std::back_inserter(found));
        }
    }
    return found;
}

/// Signals what `list` gives until a pass finds nothing new, as a process may fork while the list is read.
std::vector<ProcessInfo> sweep(const std::function<std::vector<ProcessInfo>()>& list, int signal) {
    constexpr int mostPasses = 100;
    std::vector<ProcessInfo> reached;
    std::set<pid_t> seen;
    int patience = signal == SIGSTOP ? 1000 : 0;
    for (int pass = 0; pass < mostPasses; ++pass) {
        const std::size_t before = reached.size();
        for (const ProcessInfo& process : list()) {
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

std::map<pid_t, TreeUsage> measureTrees(const std::vector<pid_t>& roots) {
    auto byParent = processesByParent();
    std::map<pid_t, TreeUsage> trees;
    for (const pid_t root : roots) {
        std::vector<ProcessInfo> all = takeDescendants(byParent, root);
        if (const auto own = inspectProcess(root)) {
            all.push_back(*own);
        }
        TreeUsage& tree = trees[root];
        for (const ProcessInfo& process : all) {
            tree.cpuMs += process.ticks * 1000 / ::sysconf(_SC_CLK_TCK);
            tree.memory += process.pages * ::sysconf(_SC_PAGESIZE);
            ++tree.processes;
        }
    }
    return trees;
}

std::vector<pid_t> ancestorsOf(pid_t process) {
    std::vector<pid_t> ancestors;
    for (auto info = inspectProcess(process); info; info = inspectProcess(info->parent)) {
        ancestors.push_back(info->parent);
    }
    return ancestors;
}

bool isDescendant(pid_t process, pid_t root) {
    return std::ranges::count(ancestorsOf(process), root) > 0;
}

void signalDescendants(pid_t root, int signal) {
    for (const ProcessInfo& process : descendantsOf(root)) {
        ::kill(process.pid, signal);
    }
}

std::vector<pid_t> freezeDescendants(pid_t root) {
    std::vector<pid_t> frozen;
    for (const ProcessInfo& process : sweep(std::bind_front(descendantsOf, root), SIGSTOP)) {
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
    sweep(std::bind_front(descendantsOf, root), SIGKILL);
}

void killMarked(std::string_view variable) {
    sweep(std::bind_front(markedTrees, variable), SIGKILL);
}

} // namespace nodgate::runtime
