#include "tests/bench/rows.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstdio>

namespace nodgate::bench {
namespace {

volatile std::sig_atomic_t interrupted = 0;

} // namespace

Group::Group(std::string groupName, int groupPlace, std::function<void(Bench&)> measureRows, When runs)
    : name(std::move(groupName)), place(groupPlace), measure(std::move(measureRows)), when(runs) {
    all().insert(std::ranges::upper_bound(all(), place, {}, &Group::place), this);
}

std::vector<const Group*>& Group::all() {
    static std::vector<const Group*> groups;
    return groups;
}

Errand::Errand(std::string errandName, std::function<void(const std::vector<std::string>&)> body)
    : name(std::move(errandName)), run(std::move(body)) {
    all().push_back(this);
}

std::vector<const Errand*>& Errand::all() {
    static std::vector<const Errand*> errands;
    return errands;
}

Row growthRow(const std::string& work, const Cost& usual, const Cost& tenfold) {
    constexpr double noise = 1.1; // Rounds of the same work differ by about this much.
    const auto text = [](const Cost& cost) {
        return figure(cost.seconds, 2) + " s, " + figure(cost.megabytes) + " MB";
    };
    const double time = tenfold.seconds / usual.seconds;
    const double size = tenfold.megabytes / usual.megabytes;
    return {.work = work,
            .ours = text(tenfold),
            .peers = "a tenth of them: " + text(usual),
            .ratio = times(time) + " the time; " + times(size) + " the memory",
            .target = "no more than 10×, give or take a tenth",
            .holds = std::max(time, size) <= 10 * noise};
}

void noticeInterruptions() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        std::signal(number, [](int) { interrupted = 1; });
    }
}

void stopIfInterrupted() {
    if (interrupted != 0) {
        throw refused("interrupted");
    }
}

std::string figure(double value, int decimals) {
    std::array<char, 64> digits{};
    std::snprintf(digits.data(), digits.size(), "%.*f", decimals, std::abs(value));
    std::string text = digits.data();
    for (std::size_t end = std::min(text.find('.'), text.size()); end > 3; end -= 3) {
        text.insert(end - 3, ",");
    }
    return (value < 0 ? "−" : "") + text;
}

std::string times(double ratio) {
    return figure(ratio, ratio < 3 ? 2 : 1) + "×";
}

double percentile(std::vector<double> samples, double share) {
    std::ranges::sort(samples);
    const double rank = std::ceil(share * static_cast<double>(samples.size()));
    return samples.at(static_cast<std::size_t>(std::max(rank, 1.0)) - 1);
}

double median(std::vector<double> samples) {
    return percentile(std::move(samples), 0.5);
}

} // namespace nodgate::bench
