#pragma once

#include "tests/bench/load.h"
#include "tests/bench/rows.h"
#include "tests/bench/upstream.h"

namespace nodgate::bench {

struct Figures : Tally {
    double cpu = 0;           ///< Microseconds in the proxy's own processes, for each thing done.
    double daemonCpu = 0;     ///< The part of that which is nodgate's daemon's.
    double peakMegabytes = 0; ///< Of the proxy, or of nodgate's gate.
    double daemonPeakMegabytes = 0;
};

/// A way to the upstream that a load can be measured on.
class Contender {
public:
    Contender(std::string name, Upstream& upstream) : m_upstream(upstream), m_name(std::move(name)) {}
    virtual ~Contender() = default;

    const std::string& name() const { return m_name; }
    Figures measure(const Load& load);

protected:
    virtual Tally carry(const Load& load) = 0;
    /// While it carries a load: the proxy, then its daemon if it has one.
    virtual std::vector<pid_t> processes() const { return {}; }

    Upstream& m_upstream;

private:
    std::string m_name;
};

/// How nodgate's policy differs from `balanced` with a rule and a secret for the upstream.
struct Terms {
    bool provider = false; ///< The upstream counts as a model's provider.
    int ruleFactor = 1;    ///< It has this many times the network rules.
};

std::unique_ptr<Contender> direct(Upstream& upstream);
/// The load is the agent of a sandboxed run. Measuring throws unless every request has its receipt.
std::unique_ptr<Contender> throughNodgate(Bench& bench, Upstream& upstream, const Terms& terms = {});
/// These two throw Missing. mitmproxy holds a whole reply back unless it is `streaming`.
std::unique_ptr<Contender> throughMitmproxy(Bench& bench, Upstream& upstream, bool streaming = false);
std::unique_ptr<Contender> throughSquid(Bench& bench, Upstream& upstream);

/// Contenders that take turns, so that a change in the machine's speed reaches all of them.
class Contest {
public:
    static constexpr int rounds = 3;

    explicit Contest(Bench& bench) : upstream(bench.folder), m_bench(bench) {}

    /// Where `make` throws Missing, a note says so and the contender gets no figures.
    void enter(const std::function<std::unique_ptr<Contender>()>& make);
    /// The median of each figure over the rounds, in the order of entry. Each round of a load with no
    /// `count` takes its share of the bench's seconds. A note gives the processor time for each `unit`.
    std::vector<std::optional<Figures>> run(Load load, const std::string& unit);

    Upstream upstream;

private:
    Bench& m_bench;
    std::vector<std::unique_ptr<Contender>> m_contenders;
};

/// Stands in a cell for a peer's figure.
constexpr std::string_view notInstalled = "not installed";

} // namespace nodgate::bench
