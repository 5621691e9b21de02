// A flood of coloured output: its speed beside tmux, what it does to another run, and how its cost grows.

#include "core/base/json.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "tests/bench/rows.h"
#include "tests/bench/terminal.h"
#include "tests/bench_support/machine.h"
#include "tests/bench_support/programs.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <random>

namespace nodgate::bench {
namespace {

constexpr int floodMegabytes = 100;

/// About 1 MB like a build's log. Of its words, a quarter have a style, and a few are not ASCII.
std::string colouredLog() {
    static constexpr std::array words{"Compiling", "src/terminal/screen.cpp:120:14:",
                                      "warning:",  "unused",
                                      "variable",  "the",
                                      "in",        "passed",
                                      "(12 ms)",   "[-Wshadow]",
                                      "=>",        "std::vector<int>",
                                      "tests",     "of",
                                      "0x7f3a",    "ok",
                                      "✓",         "naïve"};
    static constexpr std::array styles{"31", "32", "1;33", "36", "1", "2", "38;5;208", "38;2;215;119;87"};
    std::mt19937 random(1);
    std::string log;
    while (log.size() < 1'000'000) {
        for (auto count = 2 + random() % 12; count > 0; --count) {
            const std::string word = words.at(random() % words.size());
            log += random() % 4 == 0
                       ? join({"\x1B[", styles.at(random() % styles.size()), "m", word, "\x1B[0m"}, "")
                       : word;
            log += count > 1 ? ' ' : '\n';
        }
    }
    return log;
}

const Errand printLog("print-log", [](const std::vector<std::string>& words) {
    const std::string log = colouredLog();
    for (std::int64_t left = parseInteger(words.at(0)).value_or(0); left > 0; --left) {
        writeAll(STDOUT_FILENO, log);
    }
});

std::vector<std::string> withFlood(std::vector<std::string> words, int megabytes = floodMegabytes) {
    words.insert(words.end(), {siblingProgram("nodgate-bench"), "print-log", std::to_string(megabytes)});
    return words;
}

/// Runs a program to its end, and calls `meanwhile` every 20 ms.
void runBeside(const std::vector<std::string>& arguments, const fs::path& folder,
               const std::function<void()>& meanwhile) {
    runtime::Child child(arguments, environmentIn(folder), {-1, -1, STDERR_FILENO});
    pollfd ended{child.endedFd(), POLLIN, 0};
    do {
        stopIfInterrupted();
        meanwhile();
    } while (::poll(&ended, 1, 20) <= 0);
    if (child.wait() != 0) {
        throw refused(join(arguments, " ") + " failed");
    }
}

/// Throws unless the run's seal binds a transcript that is large enough to hold the flood.
void requireSealedFlood(const Nodgate& product, const std::string& run, int megabytes) {
    std::string last;
    std::ifstream events(product.command({"events", run, "--json"}));
    for (std::string line; std::getline(events, line);) {
        last = line;
    }
    const Json seal = Json::parse(last)["detail"];
    if (seal["transcript"]["bytes"].number() < megabytes * 1e6 || seal["lost_chunks"].integer(-1) != 0) {
        throw refused("the transcript is not whole: " + last);
    }
}

Row floodRow(const std::string& work, double ours, double peer) {
    const auto text = [](double seconds) { return figure(floodMegabytes / seconds) + " MB/s"; };
    return {.work = work,
            .ours = text(ours),
            .peers = "tmux, which records nothing: " + text(peer),
            .ratio = times(peer / ours),
            .target = "2× its speed",
            .holds = peer / ours >= 2};
}

const Group outputRows("output", 70, [](Bench& bench) {
    const Tmux tmux(bench.folder);
    const Nodgate product(bench.folder);
    const std::string nodgate = siblingProgram("nodgate");
    const runtime::Environment environment = environmentIn(bench.folder);
    Typist ourOther({nodgate, "attach", product.start({"--", "sh", "-c", Typist::echoScript})}, environment);
    Typist peersOther(tmux.command({"new-session", Typist::echoScript}), environment);

    const double ours = secondsOf([&] {
        runBeside({nodgate, "wait", product.start(withFlood({"--name", "detached", "--"}))}, bench.folder,
                  [&] { ourOther.typeKey(); });
    });
    requireSealedFlood(product, "detached", floodMegabytes);
    const double peer = secondsOf([&] {
        runToEnd(tmux.command(withFlood({"new-session", "-d", "sh", "-c", R"("$@"; "$0" wait-for -S done)",
                                         tmux.command({}).front()})),
                 bench.folder);
        runBeside(tmux.command({"wait-for", "done"}), bench.folder, [&] { peersOther.typeKey(); });
    });
    bench.add(floodRow("100 MB of coloured output, detached, recorded and sealed", ours, peer));
    constexpr double displayFrame = 1e6 / 60;
    bench.add({.work = "echo in another run meanwhile",
               .ours = ourOther.summary(),
               .peers = "tmux, in another session: " + peersOther.summary(),
               .target = "p99 within a frame at 60 Hz",
               .holds = percentile(ourOther.microseconds, 0.99) <= displayFrame});

    const auto shown = [&](const std::vector<std::string>& client) {
        return secondsOf([&] { Terminal(withFlood(client), environment).awaitEnd(); });
    };
    const double attached =
        shown({nodgate, "run", "--name", "attached", "--repo", product.repository(), "--"});
    requireSealedFlood(product, "attached", floodMegabytes);
    bench.add(floodRow("the same 100 MB, attached", attached, shown(tmux.command({"new-session"}))));
    bench.note("The floor of terminal output, a pseudo-terminal that is only read: " +
               figure(floodMegabytes / shown({})) + " MB/s.");
});

/// Of recording, sealing and printing a transcript, in a daemon of its own.
Cost transcriptCost(const fs::path& folder, int megabytes) {
    const Nodgate product(folder);
    const pid_t daemon = product.daemon();
    std::string run;
    double screen = 0;
    const double seconds = secondsOf([&] {
        run = product.start(withFlood({"--"}, megabytes));
        const std::vector<pid_t> screens = childrenNamed(daemon, "nodgate-screen");
        runBeside({siblingProgram("nodgate"), "wait", run}, folder, [&] {
            try {
                screen = peakMegabytes(screens.at(0));
            } catch (const std::logic_error&) {
                return; // It has ended with the agent.
            }
        });
        runBeside({siblingProgram("nodgate"), "transcript", run}, folder, [] {});
    });
    requireSealedFlood(product, run, megabytes);
    return {seconds, screen + peakMegabytes(daemon)};
}

const Group transcriptRows("transcript", 220, [](Bench& bench) {
    const Cost usual = transcriptCost(bench.folder / "usual", 25);
    bench.add(growthRow("250 MB of output: recorded, sealed and printed again", usual,
                        transcriptCost(bench.folder / "tenfold", 250)));
});

} // namespace
} // namespace nodgate::bench
