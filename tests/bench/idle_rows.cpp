// What runs cost that do nothing.

#include "core/base/text.h"
#include "tests/bench/rows.h"
#include "tests/bench_support/machine.h"
#include "tests/bench_support/programs.h"

#include <map>
#include <thread>

namespace nodgate::bench {
namespace {

constexpr int idleRuns = 100;
/// After a run's last activity, its files are looked at six more times, the last after 63 seconds.
constexpr int lastLookSeconds = 65;
constexpr int countedSeconds = 3;

void idleFor(int seconds) {
    for (; seconds > 0; --seconds) {
        stopIfInterrupted();
        std::this_thread::sleep_for(std::chrono::seconds(1));
    }
}

/// The daemon and all below it, but for the agents.
std::vector<pid_t> supervisors(pid_t daemon) {
    std::vector<pid_t> found = withDescendants(daemon);
    std::erase_if(found, [](pid_t process) { return processName(process) == "sleep"; });
    return found;
}

template <typename Measure>
double sumOver(const std::vector<pid_t>& processes, Measure measure) {
    double sum = 0;
    for (const pid_t process : processes) {
        sum += static_cast<double>(measure(process));
    }
    return sum;
}

double wakeUpsOf(const std::vector<pid_t>& processes) {
    const double before = sumOver(processes, contextSwitches);
    idleFor(countedSeconds);
    return sumOver(processes, contextSwitches) - before;
}

const Group idleRows("idle", 100, [](Bench& bench) {
    const Nodgate product(bench.folder);
    const pid_t daemon = product.daemon();
    proportionalMegabytes(daemon); // Refuses now, where it would after the wait.
    const double began = nowMicroseconds();
    std::vector<Cost> costs;
    for (int count = 1; count <= idleRuns; ++count) {
        product.start({"--", "sleep", "600"});
        if (count == idleRuns / 10 || count == idleRuns) {
            const double seconds = (nowMicroseconds() - began) / 1e6;
            costs.push_back({seconds, sumOver(supervisors(daemon), proportionalMegabytes)});
        }
    }

    idleFor(lastLookSeconds);
    const std::vector<pid_t> processes = supervisors(daemon);
    if (childrenNamed(daemon, "nodgate-gate").size() != idleRuns) {
        throw refused("not all of the idle runs are still going");
    }
    // On a busy machine the looks lie further apart, and end later.
    int waited = lastLookSeconds;
    double wakeUps = wakeUpsOf(processes);
    while (wakeUps > 0 && waited < 2 * lastLookSeconds) {
        waited += countedSeconds;
        wakeUps = wakeUpsOf(processes);
    }
    const double each = sumOver(processes, proportionalMegabytes) / idleRuns;
    bench.add(
        {.work = "100 idle runs, with all of nodgate's " + std::to_string(processes.size()) + " processes",
         .ours = figure(each, 1) + " MB (PSS) each; " + figure(wakeUps) + " wake-ups in " +
                 std::to_string(countedSeconds) + " s",
         .target = "under 10 MB each, no polling",
         .holds = each < 10 && wakeUps == 0});
    bench.add(growthRow("starting those 100 runs", costs.at(0), costs.at(1)));

    std::map<std::string, double> shares;
    for (const pid_t process : processes) {
        shares[processName(process)] += proportionalMegabytes(process) / idleRuns;
    }
    std::vector<std::string> parts;
    parts.reserve(shares.size());
    for (const auto& [name, megabytes] : shares) {
        parts.push_back(name + " " + figure(megabytes, 2));
    }
    bench.note("An idle run's MB: " + join(parts, ", ") + ". Wake-ups were counted " +
               std::to_string(waited) +
               " s after the last start: for a minute after a run's last activity, its files are looked "
               "at six times for a checkpoint.");
});

} // namespace
} // namespace nodgate::bench
