#include "tests/bench/contenders.h"

namespace nodgate::bench {
namespace {

Row loadGrowthRow(const std::string& work, const Figures& usual, const Figures& tenfold) {
    const auto cost = [](const Figures& figures) {
        return Cost{figures.done / figures.perSecond, figures.peakMegabytes + figures.daemonPeakMegabytes};
    };
    return growthRow(work, cost(usual), cost(tenfold));
}

const Group ruleRows("rules", 200, [](Bench& bench) {
    Contest contest(bench);
    contest.enter([&] { return throughNodgate(bench, contest.upstream); });
    contest.enter([&] { return throughNodgate(bench, contest.upstream, {.ruleFactor = 10}); });
    const auto results = contest.run({.connections = 64, .count = 5000},
                                     "a request under the usual rules, and under ten times them");
    bench.add(loadGrowthRow("5,000 requests under ten times the rules of `balanced`", results[0].value(),
                            results[1].value()));
});

const Group receiptRows("receipts", 210, [](Bench& bench) {
    Upstream upstream(bench.folder);
    const auto measure = [&](std::int64_t count) {
        return throughNodgate(bench, upstream)->measure({.connections = 64, .count = count});
    };
    const Figures usual = measure(5000);
    bench.add(loadGrowthRow("50,000 requests in one run, with 100,000 receipts", usual, measure(50'000)));
});

} // namespace
} // namespace nodgate::bench
