// What a workflow adds to its runs: nodgate-bench-workflow [NODES [ROUNDS]]. Each node runs `true` in a
// sandbox. By hand, xargs starts the same runs with `nodgate run`, as many at a time.

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "tests/bench_support/figures.h"
#include "tests/bench_support/machine.h"
#include "tests/bench_support/programs.h"

#include <cstdio>

using namespace nodgate;
using namespace nodgate::bench;

namespace {

/// Seconds, with a new database and a daemon that is up already. The script finds `flow` in ../flow.yaml.
double measure(const Json& flow, const std::string& script, std::int64_t runs) {
    const Scratch folder;
    const Nodgate product(folder.path);
    const std::string path = siblingProgram("nodgate").parent_path().string() + ":/usr/bin:/bin";
    const auto shell = [&](const std::string& lines) {
        stopIfInterrupted();
        return runToEnd({"/bin/sh", "-ec", "cd \"$0\"; " + lines, product.repository()}, folder.path,
                        {{"PATH", path}});
    };
    writeFile(folder.path / "flow.yaml", flow.dump());
    shell("echo text >README; git add .; git -c user.name=a -c user.email=a@example.com commit -qm Start");
    shell("nodgate run -- true");
    const double took = secondsOf([&] { shell(script + " >/dev/null"); });
    const fs::path exited = shell("nodgate ls | grep -c ' exited  *0  *sandbox '");
    if (parseInteger(trimmed(readFile(exited, 100))) != runs + 1) {
        throw refused("`" + script + "` did not make its runs");
    }
    return took;
}

void compare(std::int64_t count, std::int64_t rounds, int parallel, bool chained) {
    Json nodes = Json::object();
    for (std::int64_t index = 0; index < count; ++index) {
        Json node = Json::object({{"command", Json::array({"true"})}});
        nodes.set("n" + std::to_string(index),
                  chained && index > 0 ? node.set("needs", "n" + std::to_string(index - 1)) : node);
    }
    const Json flow = Json::object({{"parallel", parallel}, {"nodes", nodes}});
    const std::string byHand = "seq " + std::to_string(count) + " | xargs -P " + std::to_string(parallel) +
                               " -I N nodgate run -- true";
    std::vector<double> hand;
    std::vector<double> workflow;
    while (std::ssize(hand) < rounds) {
        hand.push_back(measure(flow, byHand, count));
        workflow.push_back(measure(flow, "nodgate workflow run ../flow.yaml", count));
    }
    const auto text = [](const std::vector<double>& seconds) {
        return figure(median(seconds), 2) + " s (" + figure(percentile(seconds, 0), 2) + " to " +
               figure(percentile(seconds, 1), 2) + ")";
    };
    std::printf("%-11s %d at a time: by hand %s, workflow %s: %+.1f%%\n",
                chained ? "a chain," : "independent", parallel, text(hand).c_str(), text(workflow).c_str(),
                100 * (median(workflow) / median(hand) - 1));
}

} // namespace

int main(int argc, char** argv) {
    const std::int64_t count = argc > 1 ? parseInteger(argv[1]).value_or(0) : 100;
    const std::int64_t rounds = argc > 2 ? parseInteger(argv[2]).value_or(0) : 5;
    if (count < 1 || rounds < 1 || argc > 3) {
        std::fputs("usage: nodgate-bench-workflow [NODES [ROUNDS]]\n", stderr);
        return 2;
    }
    noticeInterruptions();
    try {
        std::printf("%s runs; the median of %s rounds, and the range\n", std::to_string(count).c_str(),
                    std::to_string(rounds).c_str());
        compare(count, rounds, 1, true);
        compare(count, rounds, 4, false);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", describe(error).c_str());
        return 1;
    }
}
