// Whether memory and descriptors stay flat while many runs are busy for long.

#include "core/base/json.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "tests/bench/client.h"
#include "tests/bench/rows.h"
#include "tests/bench/upstream.h"
#include "tests/bench_support/machine.h"
#include "tests/bench_support/programs.h"

#include <unistd.h>

#include <fstream>
#include <map>
#include <thread>

namespace nodgate::bench {
namespace {

constexpr int soakRuns = 50;
/// So many of them end after a minute or so, and others take their place.
constexpr int passingRuns = 5;
constexpr int passingSteps = 30;
constexpr std::chrono::milliseconds soakStep{2000};
constexpr int minutesForEachSecond = 4;
/// More than a screen keeps, so that its history is full from the start.
constexpr int openingLines = 11'000;
constexpr double flatShare = 0.03;
constexpr double flatMegabytes = 1;
constexpr const char* soakTotal = "all of nodgate's processes";

void printLines(std::int64_t step, int count) {
    for (int line = 0; line < count; ++line) {
        std::printf("\033[32mok\033[0m step %08lld, test %05d passes in \033[1m3 ms\033[0m\n",
                    static_cast<long long>(step), line);
    }
    std::fflush(stdout);
}

/// PORT SEED STEPS. Any reply or command that goes wrong ends it with a failure.
const Errand soakAgent("soak-agent", [](const std::vector<std::string>& words) {
    const Way way = Way::fromEnvironment(static_cast<std::uint16_t>(std::stoi(words.at(0))));
    const std::int64_t first = std::stoll(words.at(1)) * 7;
    const std::int64_t end = first + std::stoll(words.at(2));
    std::optional<Client> client(way);
    printLines(0, end - first > passingSteps ? openingLines : 0);
    for (std::int64_t step = first; step < end; ++step) {
        const std::string number = std::to_string(step);
        if (step % 15 == 0) {
            client.emplace(way);
        }
        client->exchange((step % 100 == 0 ? "/asked/" : "/items/") + number);
        printLines(step, step % 2 == 0 ? 20 : 0);
        if (step % 5 == 1) {
            client->exchange("/v1/messages",
                             Json::strings(std::vector(200, "Step " + number + " went as planned.")).dump());
        } else if (step % 5 == 2) {
            writeFile("notes-" + std::to_string(step % 8) + ".txt", "Step " + number + "\n");
        } else if (step % 5 == 3 && runtime::Child({"/bin/true", number}, {}, {0, 1, 2}).wait() != 0) {
            throw refused("a command failed");
        }
        std::this_thread::sleep_for(soakStep);
    }
});

struct Holding {
    double megabytes = 0;
    double descriptors = 0;
};
/// By program.
using Holdings = std::map<std::string, Holding>;

Holdings holdingsBelow(pid_t daemon) {
    Holdings all;
    for (const pid_t process : withDescendants(daemon)) {
        const std::string name = processName(process) == "helper" ? "nodgate-helper" : processName(process);
        if (name == "bwrap" || (name.starts_with("nodgate-") && name != "nodgate-bench")) {
            const Holding own{privateMegabytes(process), static_cast<double>(openDescriptors(process))};
            for (Holding* sum : {&all[name], &all[soakTotal]}) {
                sum->megabytes += own.megabytes;
                sum->descriptors += own.descriptors;
            }
        }
    }
    return all;
}

class Soak {
public:
    explicit Soak(const fs::path& folder)
        : m_upstream(folder), m_product(folder), m_policy(folder / "policy.yaml") {
        const std::string place = "host: 127.0.0.1, ports: [" + std::to_string(m_upstream.port()) + "]";
        writeFile(m_policy,
                  "version: 1\nextends: balanced\nnetwork:\n  trust: [upstream.pem]\n  rules:\n    - {" +
                      place + ", verdict: allow}\n    - {" + place +
                      ", paths: [\"/asked/*\"], verdict: ask}\n");
        m_daemon = m_product.daemon();
        for (int slot = 0; slot < soakRuns; ++slot) {
            m_live.push_back(startRun(slot));
        }
    }

    pid_t daemon() const { return m_daemon; }

    void answerApprovals() {
        const Json waiting = ask({"approvals", "--json"});
        for (const Json& approval : waiting.items()) {
            m_product.command({"approve", approval["id"].str()});
            ++m_approvals;
        }
    }

    void replaceEnded() {
        const Json runs = ask({"ls", "--json"});
        for (const Json& run : runs.items()) {
            const auto slot = std::ranges::find(m_live, run["id"].str());
            if (slot == m_live.end() || run["exit_code"].isNull()) {
                continue;
            }
            if (run["exit_code"].integer() != 0) {
                throw refused("a run failed: " + run["error"].str() +
                              readFile(m_product.command({"screen", *slot}), 1 << 20));
            }
            // The daemon holds the record of each stored run, which would hide a leak of that size.
            countReceipts(*slot);
            m_product.command({"rm", "--force", *slot});
            *slot = startRun(slot - m_live.begin());
        }
    }

    /// Stops the runs, and says what their receipts show.
    std::string finish() {
        m_product.command({"stop", "--all"});
        for (const std::string& run : m_live) {
            countReceipts(run);
        }
        if (m_counts["worker"] > 0) {
            throw refused("a worker was restarted, so its figures began anew");
        }
        return std::to_string(m_started) + " runs in all made " + figure(m_counts["http"]) + " requests, " +
               figure(m_counts["command"]) + " commands and " + figure(m_counts["checkpoint"]) +
               " checkpoints, and waited for " + figure(m_approvals) + " approvals.";
    }

private:
    Json ask(const std::vector<std::string>& arguments) const {
        return Json::parse(readFile(m_product.command(arguments), 64 << 20));
    }

    void countReceipts(const std::string& run) {
        std::ifstream events(m_product.command({"events", run, "--json"}));
        for (std::string line; std::getline(events, line);) {
            const Json receipt = Json::parse(line);
            m_counts[receipt["kind"].str()] += receipt["verdict"].str() != "ask" ? 1 : 0;
        }
    }

    std::string startRun(std::ptrdiff_t slot) {
        return m_product.start(
            {"--policy", m_policy, "--", siblingProgram("nodgate-bench"), "soak-agent",
             std::to_string(m_upstream.port()), std::to_string(m_started++),
             std::to_string(slot < passingRuns ? passingSteps - 3 * slot : 1'000'000'000)});
    }

    Upstream m_upstream;
    Nodgate m_product;
    fs::path m_policy;
    pid_t m_daemon = 0;
    std::vector<std::string> m_live;
    std::map<std::string, double> m_counts; ///< Receipts, by kind.
    int m_started = 0;
    int m_approvals = 0;
};

/// The medians of the four quarters of the time.
std::vector<double> quartersOf(const std::vector<Holdings>& samples, const std::string& name,
                               double Holding::*measure) {
    std::vector<std::vector<double>> parts(4);
    for (std::size_t at = 0; at < samples.size(); ++at) {
        parts.at(at * 4 / samples.size()).push_back(samples[at].at(name).*measure);
    }
    std::vector<double> medians;
    std::ranges::transform(parts, std::back_inserter(medians), median);
    return medians;
}

Row flatnessRow(const std::string& work, const std::vector<double>& quarters, int decimals, double slack) {
    std::vector<std::string> figures;
    std::ranges::transform(quarters, std::back_inserter(figures),
                           [decimals](double value) { return figure(value, decimals); });
    const double growth = quarters.at(3) - quarters.at(1);
    return {.work = work,
            .ours = join(figures, " → "),
            .ratio = times(quarters.at(3) / quarters.at(1)),
            .target = "flat",
            .holds = growth <= std::max(slack, flatShare * quarters.at(1))};
}

void soakRows(Bench& bench) {
    if (::geteuid() != 0) {
        throw refused("only root can count the descriptors of nodgate's processes",
                      "Run these rows as root.");
    }
    const int minutes = minutesForEachSecond * bench.seconds;
    Soak soak(bench.folder);
    std::vector<Holdings> samples;
    const double began = nowMicroseconds();
    const double usedBefore = treeCpuSeconds(soak.daemon());
    for (int round = 0; nowMicroseconds() - began < minutes * 60e6; ++round) {
        std::this_thread::sleep_for(soakStep);
        soak.answerApprovals();
        if (round % 5 == 0) {
            soak.replaceEnded();
            samples.push_back(holdingsBelow(soak.daemon()));
        }
    }
    const double cores = (treeCpuSeconds(soak.daemon()) - usedBefore) / (minutes * 60);
    bench.note("The soak: " + std::to_string(soakRuns) + " runs at a time for " + std::to_string(minutes) +
               " minutes, on " + figure(cores, 2) + " cores. " + soak.finish());
    bench.note("Its rows give the median of each quarter of " + std::to_string(samples.size()) +
               " samples. Flat means that the last is at most 3% or 1 MB above the second.");
    for (const std::string name :
         {"nodgate-daemon", "nodgate-gate", "nodgate-screen", "nodgate-helper", soakTotal}) {
        bench.add(flatnessRow(name + ": private MB", quartersOf(samples, name, &Holding::megabytes), 1,
                              flatMegabytes));
        bench.add(
            flatnessRow(name + ": descriptors", quartersOf(samples, name, &Holding::descriptors), 0, 0));
    }
}

const Group soakGroup("soak", 1000, soakRows, Group::When::Named);

} // namespace
} // namespace nodgate::bench
