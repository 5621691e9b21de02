#include "core/inspect/regions.h"

#include "core/scan/alphabet.h"
#include "core/scan/blocks.h"

namespace nodgate::inspect {
namespace {

/// Whether the window at `at` has as many capitals and digits as a token, even one that is spaced out.
constexpr auto mayHoldToken = [](std::string_view text, std::size_t at) {
    const std::uint64_t digits = scan::testWindow(text, at, scan::digitBytes);
    return std::popcount(digits | scan::testWindow(text, at, scan::upperBytes)) * int(digits != 0) >= 12;
};

/// Whether it has digits enough for an account number, and not just in ones and twos as names have.
constexpr auto mayHoldAccount = [](std::string_view text, std::size_t at) {
    const std::uint64_t digits = scan::testWindow(text, at, scan::digitBytes);
    const std::uint64_t spaced = digits & digits >> 2 & digits >> 4 & digits >> 6;
    return std::popcount(digits) * int(((digits & digits >> 1 & digits >> 2 & digits >> 3) | spaced) != 0) >=
           8;
};

/// The windows of `text` that pass `test`, with their surroundings.
template <typename Test>
std::vector<std::string_view> regionsWhere(std::string_view text, Test test) {
    constexpr std::size_t margin = 64;
    constexpr std::size_t stride = 40;
    std::vector<std::string_view> regions;
    for (std::size_t first = 0; first < text.size(); first += 64 * stride) {
        // Tested first and gathered afterwards, since a branch for each window is often guessed wrong.
        std::uint64_t passed = 0;
        for (std::size_t bit = 0; bit < 64 && first + bit * stride < text.size(); ++bit) {
            passed |= std::uint64_t(test(text, first + bit * stride)) << bit;
        }
        while (passed != 0) {
            const int skipped = std::countr_zero(passed);
            const std::size_t at = first + skipped * stride;
            const std::size_t last = at + (std::countr_one(passed >> skipped) - 1) * stride;
            passed &= passed + (std::uint64_t(1) << skipped);
            std::size_t start = at - std::min(at, margin);
            if (!regions.empty() && scan::offsetIn(text, regions.back()) + regions.back().size() >= start) {
                start = scan::offsetIn(text, regions.back());
                regions.pop_back();
            }
            regions.push_back(text.substr(start, last + 64 + margin - start));
        }
    }
    return regions;
}

} // namespace

std::vector<std::string_view> tokenRegions(std::string_view text) {
    return regionsWhere(text, mayHoldToken);
}

std::vector<std::string_view> accountRegions(std::string_view text) {
    return regionsWhere(text, mayHoldAccount);
}

} // namespace nodgate::inspect
