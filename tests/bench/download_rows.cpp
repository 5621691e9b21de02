#include "tests/bench/contenders.h"

namespace nodgate::bench {
namespace {

const Group downloadRows("download", 50, [](Bench& bench) {
    Contest contest(bench);
    contest.enter([&] { return direct(contest.upstream); });
    contest.enter([&] { return throughNodgate(bench, contest.upstream); });
    const auto results = contest.run({.kind = Load::Kind::Download, .count = 1000}, "a megabyte downloaded");
    const Figures& base = results[0].value();
    const Figures& ours = results[1].value();
    const Figures tenth =
        throughNodgate(bench, contest.upstream)->measure({.kind = Load::Kind::Download, .count = 100});
    bench.add(
        {.work = "1 GB download",
         .ours = figure(ours.perSecond) + " MB/s; the gate peaks at " + figure(ours.peakMegabytes, 1) +
                 " MB, and at " + figure(tenth.peakMegabytes, 1) + " MB for a tenth of it",
         .peers = "direct " + figure(base.perSecond) + " MB/s",
         .ratio = times(ours.perSecond / base.perSecond),
         .target = "half its speed, in constant memory",
         .holds = 2 * ours.perSecond >= base.perSecond && ours.peakMegabytes < 1.1 * tenth.peakMegabytes});
});

} // namespace
} // namespace nodgate::bench
