#include "tests/bench/contenders.h"

#include "core/base/text.h"
#include "tests/bench_support/machine.h"
#include "tests/bench_support/programs.h"

#include <algorithm>

namespace nodgate::bench {
namespace {

class Direct : public Contender {
public:
    explicit Direct(Upstream& upstream) : Contender("direct", upstream) {}

private:
    Tally carry(const Load& load) override {
        return generate(load, Way(m_upstream.port(), 0, m_upstream.caPem()));
    }
};

Figures medianOf(const std::vector<Figures>& rounds) {
    Figures result;
    for (double Figures::*member : std::initializer_list<double Figures::*>{
             &Figures::done, &Figures::perSecond, &Figures::median, &Figures::p99, &Figures::cpu,
             &Figures::daemonCpu, &Figures::peakMegabytes, &Figures::daemonPeakMegabytes}) {
        std::vector<double> samples;
        std::ranges::transform(rounds, std::back_inserter(samples), member);
        result.*member = median(samples);
    }
    return result;
}

} // namespace

Figures Contender::measure(const Load& load) {
    stopIfInterrupted();
    // The first mark leaves the times so far, and the second what was added to them.
    std::array<double, 2> cpu{};
    std::array<double, 2> peak{};
    m_upstream.onMark = [&] {
        const std::vector<pid_t> own = processes();
        for (std::size_t index = 0; index < own.size(); ++index) {
            cpu.at(index) = cpuMicroseconds(own[index]) - cpu.at(index);
            peak.at(index) = peakMegabytes(own[index]);
        }
    };
    const std::shared_ptr<void> unmark(nullptr, [this](void*) { m_upstream.onMark = {}; });
    const Tally tally = carry(load);
    return {tally, (cpu[0] + cpu[1]) / tally.done, cpu[1] / tally.done, peak[0], peak[1]};
}

std::unique_ptr<Contender> direct(Upstream& upstream) {
    return std::make_unique<Direct>(upstream);
}

void Contest::enter(const std::function<std::unique_ptr<Contender>()>& make) {
    try {
        m_contenders.push_back(make());
    } catch (const Missing& missing) {
        m_bench.note(std::string(missing.what()) + ".");
        m_contenders.emplace_back();
    }
}

std::vector<std::optional<Figures>> Contest::run(Load load, const std::string& unit) {
    if (load.count == Load().count) {
        load.milliseconds = m_bench.seconds * 1000 / rounds;
    }
    std::vector<std::vector<Figures>> taken(m_contenders.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t index = 0; index < taken.size(); ++index) {
            if (m_contenders[index]) {
                taken[index].push_back(m_contenders[index]->measure(load));
            }
        }
    }
    std::vector<std::optional<Figures>> results(taken.size());
    std::vector<std::string> costs;
    for (std::size_t index = 0; index < taken.size(); ++index) {
        if (taken[index].empty()) {
            continue;
        }
        const Figures& figures = results[index].emplace(medianOf(taken[index]));
        if (figures.cpu > 0) {
            costs.push_back(
                m_contenders[index]->name() + " " + figure(figures.cpu) + " µs" +
                (figures.daemonCpu >= 1 ? " (" + figure(figures.daemonCpu) + " in the daemon)" : ""));
        }
    }
    m_bench.note("Processor time for " + unit + ": " + join(costs, ", ") + ".");
    return results;
}

} // namespace nodgate::bench
