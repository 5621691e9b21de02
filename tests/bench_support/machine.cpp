#include "tests/bench_support/machine.h"

#include "core/base/error.h"
#include "core/base/fd.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "runtimes/process/tree.h"

#include <fcntl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <thread>

namespace nodgate::bench {
namespace {

/// What follows the colon, in the first line of a file under /proc that begins with `key`.
std::string procField(const fs::path& path, std::string_view key) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(key)) {
            return std::string(trimmed(std::string_view(line).substr(line.find(':') + 1)));
        }
    }
    return {};
}

} // namespace

fs::path Scratch::parent() {
    const std::string chosen = environmentValue("TMPDIR");
    return fs::absolute(chosen.empty() ? "/var/tmp" : chosen);
}

Scratch::Scratch() {
    std::string name = parent() / "nodgate-bench-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) {
        throw systemError("cannot make " + name);
    }
    path = name;
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
}

std::string hardware() {
    const std::string model = procField("/proc/cpuinfo", "model name");
    utsname system{};
    ::uname(&system);
    return std::to_string(std::thread::hardware_concurrency()) + " cores of " +
           (model.empty() ? "an unknown processor" : model) + ", Linux " + system.release;
}

double nowMicroseconds() {
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

double secondsOf(const std::function<void()>& work) {
    const double began = nowMicroseconds();
    work();
    return (nowMicroseconds() - began) / 1e6;
}

std::vector<double> syncTimes(const fs::path& folder) {
    constexpr int pages = 500;
    const std::string page(4096, 'x');
    const Fd file(::open((folder / "sync-floor").c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    for (int index = 0; index < pages; ++index) {
        writeAll(file.get(), page);
    }
    ::fsync(file.get());
    ::lseek(file.get(), 0, SEEK_SET);
    std::vector<double> samples;
    for (int index = 0; index < pages; ++index) {
        const double start = nowMicroseconds();
        writeAll(file.get(), page);
        if (::fdatasync(file.get()) != 0) {
            throw systemError("cannot sync a file in " + folder.string());
        }
        samples.push_back(nowMicroseconds() - start);
    }
    return samples;
}

double cpuMicroseconds(pid_t process) {
    clockid_t clock = 0;
    timespec used{};
    if (::clock_getcpuclockid(process, &clock) != 0 || ::clock_gettime(clock, &used) != 0) {
        throw refused("the process " + std::to_string(process) + " has ended");
    }
    return static_cast<double>(used.tv_sec) * 1e6 + static_cast<double>(used.tv_nsec) / 1e3;
}

double peakMegabytes(pid_t process) {
    return std::stod(procField(fs::path("/proc") / std::to_string(process) / "status", "VmHWM")) * 1024 / 1e6;
}

double proportionalMegabytes(pid_t process) {
    if (::geteuid() != 0) {
        throw refused("only root can read how much memory nodgate's processes share",
                      "Run these rows as root.");
    }
    const std::string size = procField(fs::path("/proc") / std::to_string(process) / "smaps_rollup", "Pss:");
    return size.empty() ? 0 : std::stod(size) * 1024 / 1e6;
}

double privateMegabytes(pid_t process) {
    double kilobytes = 0;
    for (const char* key : {"RssAnon", "RssShmem", "VmSwap"}) {
        kilobytes += std::stod("0" + procField(fs::path("/proc") / std::to_string(process) / "status", key));
    }
    return kilobytes * 1024 / 1e6;
}

std::int64_t openDescriptors(pid_t process) {
    std::int64_t count = 0;
    std::error_code ended;
    for (fs::directory_iterator entry(fs::path("/proc") / std::to_string(process) / "fd", ended);
         entry != fs::directory_iterator(); entry.increment(ended)) {
        ++count;
    }
    return count;
}

double treeCpuSeconds(pid_t root) {
    return static_cast<double>(runtime::measureTrees({root}).at(root).cpuMs) / 1000;
}

std::int64_t contextSwitches(pid_t process) {
    std::int64_t count = 0;
    for (const auto& thread : fs::directory_iterator(fs::path("/proc") / std::to_string(process) / "task")) {
        for (const char* key : {"voluntary_ctxt_switches", "nonvoluntary_ctxt_switches"}) {
            count += std::stoll(procField(thread.path() / "status", key));
        }
    }
    return count;
}

std::string processName(pid_t process) {
    return procField(fs::path("/proc") / std::to_string(process) / "status", "Name");
}

std::vector<pid_t> withDescendants(pid_t root) {
    std::vector<pid_t> found{root};
    for (const auto& entry : fs::directory_iterator("/proc")) {
        const auto process =
            static_cast<pid_t>(parseInteger(entry.path().filename().string()).value_or(root));
        if (process != root && runtime::isDescendant(process, root)) {
            found.push_back(process);
        }
    }
    return found;
}

std::vector<pid_t> childrenNamed(pid_t parent, std::string_view name) {
    std::vector<pid_t> found;
    for (const auto& entry : fs::directory_iterator("/proc")) {
        const auto process = parseInteger(entry.path().filename().string());
        const fs::path status = entry.path() / "status";
        if (process && procField(status, "PPid") == std::to_string(parent) &&
            procField(status, "Name") == name) {
            found.push_back(static_cast<pid_t>(*process));
        }
    }
    return found;
}

} // namespace nodgate::bench
