#include "tests/bench/contenders.h"

namespace nodgate::bench {
namespace {

void compareTails(Bench& bench, const Load& load, const std::string& work, const std::string& unit) {
    Contest contest(bench);
    contest.enter([&] { return direct(contest.upstream); });
    contest.enter([&] { return throughNodgate(bench, contest.upstream, {.provider = true}); });
    contest.enter([&] { return throughMitmproxy(bench, contest.upstream, load.kind == Load::Kind::Events); });
    // It only relays, so it shows what any proxy costs here.
    contest.enter([&] { return throughSquid(bench, contest.upstream); });
    const auto results = contest.run(load, unit);
    const Figures& base = results[0].value();
    const Figures& ours = results[1].value();
    const auto added = [&](const Figures& figures) {
        return figure(figures.p99 - base.p99) + " µs (median " + figure(figures.median - base.median) + ")";
    };
    Row row{.work = work,
            .ours = added(ours),
            .peers = "mitmproxy " + std::string(notInstalled),
            .target = "a tenth of mitmproxy's"};
    if (const auto& peer = results[2]) {
        row.peers = "mitmproxy " + added(*peer);
        row.ratio = times((ours.p99 - base.p99) / (peer->p99 - base.p99));
        row.holds = 10 * (ours.p99 - base.p99) <= peer->p99 - base.p99;
    }
    row.peers += "; squid " + (results[3] ? added(*results[3]) : std::string(notInstalled));
    bench.add(row);
}

const Group modelRows("model", 40, [](Bench& bench) {
    compareTails(bench, {.kind = Load::Kind::Model}, "60 KB model request, added delay at p99",
                 "a model request");
});

const Group streamRows("stream", 45, [](Bench& bench) {
    compareTails(bench, {.kind = Load::Kind::Events, .count = bench.seconds * 1000 / Contest::rounds},
                 "event stream, added delay an event at p99", "an event");
});

} // namespace
} // namespace nodgate::bench
