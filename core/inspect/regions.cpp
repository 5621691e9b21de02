#include "core/inspect/regions.h"

#include "core/scan/alphabet.h"
#include "core/scan/blocks.h"

namespace nodgate::inspect {
namespace {

/// Whether the window at `at` has as many capitals and digits as a token, even one that is spaced out.
bool mayHoldToken(std::string_view text, std::size_t at) {
    const std::uint64_t digits = scan::testWindow(text, at, scan::digitBytes);
    return digits != 0 && std::popcount(digits | scan::testWindow(text, at, scan::upperBytes)) >= 12;
}

/// Whether it has digits enough for an account number, and not just in ones and twos as names have.
bool mayHoldAccount(std::string_view text, std::size_t at) {
    const std::uint64_t digits = scan::testWindow(text, at, scan::digitBytes);
    const std::uint64_t spaced = digits & digits >> 2 & digits >> 4 & digits >> 6;
    return ((digits & digits >> 1 & digits >> 2 & digits >> 3) | spaced) != 0 && std::popcount(digits) >= 8;
}

/// The windows of `text` that pass `test`, with their surroundings.
template <typename Test>
std::vector<std::string_view> regionsWhere(std::string_view text, Test test) {
    constexpr std::size_t margin = 64;
    std::vector<std::string_view> regions;
    for (std::size_t at = 0; at < text.size(); at += 40) {
        if (!test(text, at)) {
            continue;
        }
        std::size_t start = at - std::min(at, margin);
        if (!regions.empty() && scan::offsetIn(text, regions.back()) + regions.back().size() >= start) {
            start = scan::offsetIn(text, regions.back());
            regions.pop_back();
        }
        regions.push_back(text.substr(start, at + 64 + margin - start));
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
