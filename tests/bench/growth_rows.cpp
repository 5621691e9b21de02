#include "tests/bench/contenders.h"

namespace nodgate::bench {
namespace {

/// Rounds of the same work differ by about this much.
constexpr double growthNoise = 1.1;

Row growthRow(const std::string& work, const Figures& usual, const Figures& tenfold) {
    const auto seconds = [](const Figures& figures) { return figures.done / figures.perSecond; };
    const auto memory = [](const Figures& figures) {
        return figures.peakMegabytes + figures.daemonPeakMegabytes;
    };
    const auto text = [&](const Figures& figures) {
        return figure(seconds(figures), 2) + " s, " + figure(memory(figures)) + " MB";
    };
    const double time = seconds(tenfold) / seconds(usual);
    const double size = memory(tenfold) / memory(usual);
    return {.work = work,
            .ours = text(tenfold),
            .peers = "a tenth of them: " + text(usual),
            .ratio = times(time) + " the time; " + times(size) + " the memory",
            .target = "no more than 10×, give or take a tenth",
            .holds = std::max(time, size) <= 10 * growthNoise};
}

const Group ruleRows("rules", 200, [](Bench& bench) {
    Contest contest(bench);
    contest.enter([&] { return throughNodgate(bench, contest.upstream); });
    contest.enter([&] { return throughNodgate(bench, contest.upstream, {.ruleFactor = 10}); });
    const auto results = contest.run({.connections = 64, .count = 5000},
                                     "a request under the usual rules, and under ten times them");
    bench.add(growthRow("5,000 requests under ten times the rules of `balanced`", results[0].value(),
                        results[1].value()));
});

const Group receiptRows("receipts", 210, [](Bench& bench) {
    Upstream upstream(bench.folder);
    const auto measure = [&](std::int64_t count) {
        return throughNodgate(bench, upstream)->measure({.connections = 64, .count = count});
    };
    const Figures usual = measure(5000);
    bench.add(growthRow("50,000 requests in one run, with 100,000 receipts", usual, measure(50'000)));
});

} // namespace
} // namespace nodgate::bench
