// What a workflow adds to its runs: nodgate-bench-workflow [NODES [ROUNDS]]. Each node runs `true` in a
// sandbox. By hand, xargs starts the same runs with `nodgate run`, as many at a time.

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "runtimes/process/child.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <memory>

using namespace nodgate;

namespace {

/// Runs a script in the folder's repository, with a state of its own, and returns its output.
std::string shell(const fs::path& folder, const std::string& script) {
    const runtime::ErrorCapture output;
    const runtime::ErrorCapture errors;
    runtime::Child child({"/bin/sh", "-ec", "cd \"$HOME/project\"; " + script},
                         {{"HOME", folder},
                          {"NODGATE_HOME", folder / "state"},
                          {"PATH", siblingProgram("nodgate").parent_path().string() + ":/usr/bin:/bin"}},
                         {-1, output.fd(), errors.fd()});
    if (child.wait() != 0) {
        throw refused("`" + script + "` failed: " + errors.text());
    }
    return output.text();
}

/// Seconds, with a new database and a daemon that is up already.
double measure(const fs::path& folder, const std::string& script, std::int64_t runs) {
    const std::shared_ptr<void> cleanUp(nullptr, [&folder](void*) {
        runtime::Child({siblingProgram("nodgate"), "daemon", "stop"}, {{"NODGATE_HOME", folder / "state"}},
                       {-1, -1, 2})
            .wait();
        std::error_code ignored;
        fs::remove_all(folder / "state", ignored);
    });
    shell(folder, "nodgate run -- true");
    const auto began = std::chrono::steady_clock::now();
    shell(folder, script + " >/dev/null");
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
    if (parseInteger(trimmed(shell(folder, "nodgate ls | grep -c ' exited  *0  *sandbox '"))) != runs + 1) {
        throw refused("`" + script + "` did not make its runs");
    }
    return took.count();
}

void compare(const fs::path& folder, std::int64_t count, std::int64_t rounds, int parallel, bool chained) {
    Json nodes = Json::object();
    for (std::int64_t index = 0; index < count; ++index) {
        Json node = Json::object({{"command", Json::array({"true"})}});
        nodes.set("n" + std::to_string(index),
                  chained && index > 0 ? node.set("needs", "n" + std::to_string(index - 1)) : node);
    }
    writeFile(folder / "flow.yaml", Json::object({{"parallel", parallel}, {"nodes", nodes}}).dump());
    const std::string byHand = "seq " + std::to_string(count) + " | xargs -P " + std::to_string(parallel) +
                               " -I N nodgate run -- true";
    std::vector<double> hand;
    std::vector<double> workflow;
    while (std::ssize(hand) < rounds) {
        hand.push_back(measure(folder, byHand, count));
        workflow.push_back(measure(folder, "nodgate workflow run ../flow.yaml", count));
    }
    std::ranges::sort(hand);
    std::ranges::sort(workflow);
    const std::size_t middle = hand.size() / 2;
    std::printf(
        "%-11s %d at a time: by hand %.2f s (%.2f to %.2f), workflow %.2f s (%.2f to %.2f): %+.1f%%\n",
        chained ? "a chain," : "independent", parallel, hand[middle], hand.front(), hand.back(),
        workflow[middle], workflow.front(), workflow.back(), 100 * (workflow[middle] / hand[middle] - 1));
}

} // namespace

int main(int argc, char** argv) {
    const std::int64_t count = argc > 1 ? parseInteger(argv[1]).value_or(0) : 100;
    const std::int64_t rounds = argc > 2 ? parseInteger(argv[2]).value_or(0) : 5;
    if (count < 1 || rounds < 1 || argc > 3) {
        std::fputs("usage: nodgate-bench-workflow [NODES [ROUNDS]]\n", stderr);
        return 2;
    }
    // Not in /tmp, which is often in memory, where syncing a receipt would cost nothing.
    std::string folder = "/var/tmp/nodgate-bench-XXXXXX";
    try {
        if (::mkdtemp(folder.data()) == nullptr) {
            throw systemError("cannot make " + folder);
        }
        const std::shared_ptr<void> cleanUp(nullptr, [&folder](void*) {
            std::error_code ignored;
            fs::remove_all(folder, ignored);
        });
        makePrivateDirectory(folder + "/project");
        shell(folder, "git init -q; echo text >README; git add .; git -c user.name=a -c "
                      "user.email=a@example.com commit -qm Start");
        std::printf("%s runs; the median of %s rounds, and the range\n", std::to_string(count).c_str(),
                    std::to_string(rounds).c_str());
        compare(folder, count, rounds, 1, true);
        compare(folder, count, rounds, 4, false);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", describe(error).c_str());
        return 1;
    }
}
