// What an allowed command gains at the command gate, beside the cost of spawning `true`.
// nodgate-bench-commands [COUNT]. It runs itself in the host runtime, where no start is held, and in a
// sandbox.

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "tests/bench_support/figures.h"
#include "tests/bench_support/machine.h"
#include "tests/bench_support/programs.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

using namespace nodgate;
using namespace nodgate::bench;

namespace {

/// Prints the median and the 99th percentile, in microseconds.
void spawnMany(std::int64_t count) {
    const std::vector<std::string> words{"true"};
    std::vector<double> samples;
    while (std::ssize(samples) < count) {
        const double began = nowMicroseconds();
        pid_t child = 0;
        int status = 0;
        if (::posix_spawn(&child, "/bin/true", nullptr, nullptr, runtime::execArray(words).data(), environ) !=
                0 ||
            ::waitpid(child, &status, 0) != child || status != 0) {
            throw refused("`true` did not run");
        }
        samples.push_back(nowMicroseconds() - began);
    }
    std::puts(Json::array({median(samples), percentile(samples, 0.99)}).dump().c_str());
}

void compare(const std::string& count) {
    noticeInterruptions();
    const Scratch folder;
    const Nodgate product(folder.path);
    const auto measure = [&](const char* runtime) {
        const fs::path output =
            product.command({"run", "--runtime", runtime, "--repo", product.repository(), "--",
                             siblingProgram("nodgate-bench-commands"), "--spawn", count});
        const Json figures = Json::parse(readFile(output, 1024));
        std::printf("%-8s median %6.0f µs, 99th percentile %6.0f µs\n", runtime,
                    figures.items().at(0).number(), figures.items().at(1).number());
        return figures.items().front().number();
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
    try {
        if (argc == 3) {
            spawnMany(parseInteger(count).value_or(1));
        } else {
            compare(count);
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", describe(error).c_str());
        return 1;
    }
}
