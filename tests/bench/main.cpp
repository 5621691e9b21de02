#include "core/base/text.h"
#include "tests/bench/rows.h"
#include "tests/bench_support/machine.h"

#include <algorithm>
#include <cstdio>

namespace nodgate::bench {
namespace {

struct Choice {
    int seconds = 5;
    std::vector<std::string> names; ///< Empty for all.
};

Error usage() {
    std::vector<std::string> names;
    std::ranges::transform(Group::all(), std::back_inserter(names), &Group::name);
    return badInput("usage: nodgate-bench [--seconds N] [ROWS...]",
                    "N is how long each figure takes; 5 by default. ROWS are among: " + join(names, " "));
}

Choice choose(const std::vector<std::string>& words) {
    Choice choice;
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (std::ranges::count(Group::all(), *word, &Group::name) != 0) {
            choice.names.push_back(*word);
            continue;
        }
        if (*word != "--seconds" || std::next(word) == words.end()) {
            throw usage();
        }
        ++word;
        const std::int64_t seconds = parseInteger(*word).value_or(0);
        if (seconds < 1 || seconds > 65535) {
            throw usage();
        }
        choice.seconds = static_cast<int>(seconds);
    }
    return choice;
}

void printRow(const Row& row) {
    const std::string holds = row.holds ? (*row.holds ? "yes" : "**no**") : "**not measured**";
    for (const std::string& cell : {row.work, row.ours, row.peers, row.ratio, row.target, holds}) {
        std::printf("| %s ", replaced(revealed(cell), "|", "\\|").c_str());
    }
    std::puts("|");
    std::fflush(stdout);
}

std::string syncFloor() {
    const std::vector<double> samples = syncTimes(Scratch().path);
    return "The floor of a durable receipt, a sync of 4 KiB in " + Scratch::parent().string() + ": median " +
           figure(median(samples)) + " µs, p99 " + figure(percentile(samples, 0.99)) + " µs.";
}

/// False where a figure is missing. A target that is missed is a result, not a failure.
bool printTable(const Choice& choice) {
#ifndef __OPTIMIZE__
    std::puts("This build is not optimised, so its figures say little.\n");
#endif
    noticeInterruptions();
    bool complete = true;
    std::vector<std::string> notes{"nodgate " NODGATE_VERSION " on " + hardware() + ".", syncFloor()};
    const auto add = [&](const Row& row) {
        complete = complete && row.holds.has_value();
        printRow(row);
    };
    const auto note = [&](const std::string& text) {
        if (std::ranges::count(notes, text) == 0) {
            notes.push_back(text);
        }
    };
    std::puts("| work | nodgate | peers | ratio | target | holds |\n|---|---|---|---|---|---|");
    for (const Group* group : Group::all()) {
        if (choice.names.empty() ? group->when == Group::When::Named
                                 : std::ranges::count(choice.names, group->name) == 0) {
            continue;
        }
        try {
            const Scratch scratch;
            Bench bench{scratch.path, choice.seconds, add, note};
            group->measure(bench);
        } catch (const std::exception& error) {
            stopIfInterrupted();
            add({.work = group->name, .ours = describe(error)});
        }
    }
    std::printf("\n- %s\n", join(notes, "\n- ").c_str());
    return complete;
}

} // namespace
} // namespace nodgate::bench

int main(int argc, char** argv) {
    using namespace nodgate;
    const std::vector<std::string> words(argv + 1, argv + argc);
    try {
        for (const bench::Errand* errand : bench::Errand::all()) {
            if (!words.empty() && words.front() == errand->name) {
                errand->run({words.begin() + 1, words.end()});
                return 0;
            }
        }
        return bench::printTable(bench::choose(words)) ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "nodgate-bench: %s\n", describe(error).c_str());
        return static_cast<int>(asError(error).kind());
    }
}
