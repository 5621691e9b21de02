// What an allowed command gains at the command gate, beside the cost of spawning `true`.
// nodgate-bench-commands [COUNT]. It runs itself in the host runtime, where no start is held, and in a
// sandbox.

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "runtimes/process/child.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <memory>

using namespace nodgate;

namespace {

/// Prints the median and the 99th percentile, in microseconds.
void spawnMany(std::int64_t count) {
    const std::vector<std::string> words{"true"};
    std::vector<std::int64_t> times;
    while (std::ssize(times) < count) {
        const auto began = std::chrono::steady_clock::now();
        pid_t child = 0;
        int status = 0;
        if (::posix_spawn(&child, "/bin/true", nullptr, nullptr, runtime::execArray(words).data(), environ) !=
                0 ||
            ::waitpid(child, &status, 0) != child || status != 0) {
            throw refused("`true` did not run");
        }
        times.push_back((std::chrono::steady_clock::now() - began) / std::chrono::microseconds(1));
    }
    std::ranges::sort(times);
    std::puts(Json::array({times[times.size() / 2], times[times.size() * 99 / 100]}).dump().c_str());
}

std::string outputOf(const fs::path& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), siblingProgram("nodgate"));
    const runtime::ErrorCapture output;
    const runtime::ErrorCapture errors;
    runtime::Child child(
        arguments, {{"HOME", folder / "home"}, {"NODGATE_HOME", folder / "state"}, {"PATH", "/usr/bin:/bin"}},
        {-1, output.fd(), errors.fd()});
    if (child.wait() != 0) {
        throw refused("nodgate failed: " + output.text() + errors.text());
    }
    return output.text();
}

void compare(const fs::path& folder, const std::string& count) {
    const fs::path repository = folder / "project";
    makePrivateDirectory(folder / "home");
    if (runtime::Child({"/usr/bin/git", "init", "-q", repository}, {}, {-1, -1, 2}).wait() != 0) {
        throw refused("git init failed");
    }
    const auto measure = [&](const char* runtime) {
        const Json times =
            Json::parse(outputOf(folder, {"run", "--runtime", runtime, "--repo", repository, "--",
                                          siblingProgram("nodgate-bench-commands"), "--spawn", count}));
        std::printf("%-8s median %6.0f µs, 99th percentile %6.0f µs\n", runtime, times.items().at(0).number(),
                    times.items().at(1).number());
        return times.items().front().number();
    };
    const double bare = measure("host");
    const double gain = measure("sandbox") - bare;
    std::printf("An allowed command, with its durable receipt, gains %.0f µs: %.2f times the cost of "
                "spawning `true`.\n",
                gain, gain / bare);
}

} // namespace

int main(int argc, char** argv) {
    const std::string count = argc > 1 ? argv[argc - 1] : "2000";
    if (parseInteger(count).value_or(0) < 1) {
        std::fputs("usage: nodgate-bench-commands [COUNT]\n", stderr);
        return 2;
    }
    // Not in /tmp, which is often in memory, where syncing a receipt would cost nothing.
    std::string folder = "/var/tmp/nodgate-bench-XXXXXX";
    try {
        if (argc == 3) {
            spawnMany(parseInteger(count).value_or(1));
            return 0;
        }
        if (::mkdtemp(folder.data()) == nullptr) {
            throw systemError("cannot make " + folder);
        }
        const std::shared_ptr<void> cleanUp(nullptr, [&folder](void*) {
            runtime::Child({siblingProgram("nodgate"), "daemon", "stop"},
                           {{"NODGATE_HOME", folder + "/state"}}, {-1, -1, 2})
                .wait();
            std::error_code ignored;
            fs::remove_all(folder, ignored);
        });
        compare(folder, count);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", describe(error).c_str());
        return 1;
    }
}
