#include "tests/bench/contenders.h"
#include "tests/bench_support/machine.h"

namespace nodgate::bench {
namespace {

/// Requests or connections a second, which must be `overMitmproxy` times mitmproxy's and more than squid's.
void compareRates(Bench& bench, const Load& load, Row row, const std::string& unit, double overMitmproxy) {
    Contest contest(bench);
    contest.enter([&] { return throughNodgate(bench, contest.upstream); });
    contest.enter([&] { return throughMitmproxy(bench, contest.upstream); });
    contest.enter([&] { return throughSquid(bench, contest.upstream); });
    contest.enter([&] { return direct(contest.upstream); });
    const auto results = contest.run(load, unit);
    const double ours = results[0].value().perSecond;
    const auto rate = [](const auto& peer) {
        return peer ? figure(peer->perSecond) : std::string(notInstalled);
    };
    const auto ratio = [&](const auto& peer) { return peer ? times(ours / peer->perSecond) : "?"; };
    const auto& mitmproxy = results[1];
    const auto& squid = results[2];
    row.ours = figure(ours);
    row.peers = "mitmproxy " + rate(mitmproxy) + "; squid " + rate(squid) + "; direct " + rate(results[3]);
    row.ratio = ratio(mitmproxy) + " mitmproxy; " + ratio(squid) + " squid";
    if (mitmproxy && squid) {
        row.holds = ours > overMitmproxy * mitmproxy->perSecond && ours > squid->perSecond;
    }
    bench.add(row);
}

const Group requestRows("requests", 10, [](Bench& bench) {
    compareRates(
        bench, {.connections = 64},
        {.work = "small HTTPS requests a second, 64 connections", .target = "10× mitmproxy; ahead of squid"},
        "a small request at 64 connections", 10);
});

const Group delayRows("delay", 20, [](Bench& bench) {
    Contest contest(bench);
    contest.enter([&] { return direct(contest.upstream); });
    contest.enter([&] { return throughNodgate(bench, contest.upstream); });
    contest.enter([&] { return throughSquid(bench, contest.upstream); });
    const auto results = contest.run({}, "a small request on one connection");
    const double sync = median(syncTimes(bench.folder));
    const double base = results[0].value().median;
    const double ours = results[1].value().median - base;
    Row row{.work = "the same on one connection, median added delay",
            .ours = figure(ours) + " µs",
            .peers = "squid " + std::string(notInstalled),
            .target = "within squid's plus one sync"};
    if (const auto& squid = results[2]) {
        const double allowed = squid->median - base + sync;
        row.peers = "squid " + figure(squid->median - base) + " µs";
        row.ratio = times(ours / allowed) + " their sum";
        row.holds = ours <= allowed;
    }
    row.peers += "; a disk sync " + figure(sync) + " µs";
    bench.add(row);
});

const Group connectionRows("connections", 30, [](Bench& bench) {
    compareRates(bench, {.kind = Load::Kind::Connections, .connections = 8},
                 {.work = "new TLS connections a second, each with a request", .target = "ahead of both"},
                 "a new connection", 1);
});

} // namespace
} // namespace nodgate::bench
