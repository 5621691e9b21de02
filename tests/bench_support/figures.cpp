#include "tests/bench_support/figures.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

namespace nodgate::bench {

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
