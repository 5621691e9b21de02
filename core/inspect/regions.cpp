#include "core/inspect/regions.h"

#include "core/scan/alphabet.h"
#include "core/scan/instructions.h"

#include <algorithm>

namespace nodgate::inspect {
namespace {

/// 1 where so many of `bits` are set, else 0. Arithmetic takes fewer instructions than a comparison.
std::uint64_t atLeast(unsigned count, std::uint64_t bits) {
    return (std::uint64_t(std::popcount(bits)) + 128 - count) / 128;
}

/// 1 for a window with as many capitals and digits as a token, even one that is spaced out.
std::uint64_t mayHoldToken(std::uint64_t digits, std::uint64_t capitals) {
    return atLeast(12, digits | capitals) & std::uint64_t(digits != 0);
}

/// Whether its digits come as in an account number, and not just in ones and twos as names have.
bool hasRowOfDigits(std::uint64_t digits) {
    const std::uint64_t spaced = digits & digits >> 2 & digits >> 4 & digits >> 6;
    return ((digits & digits >> 1 & digits >> 2 & digits >> 3) | spaced) != 0;
}

/// Whether a number of accounts.yaml may begin in `region`. Both kinds begin a word: a card's with four
/// digits and four more past the place of a gap, or with digits that stand apart; an IBAN with two
/// capitals and two digits.
bool mayBeginAccount(const scan::ClassifiedText& classified, std::string_view region) {
    const std::size_t start = scan::offsetIn(classified.text(), region);
    constexpr std::size_t stride = 56; // The other bits of a window lack what follows them.
    std::uint64_t inWord = 0;
    std::uint64_t starts = 0;
    for (std::size_t at = start; at < start + region.size(); at += stride) {
        const std::uint64_t digits = classified.digits().window(at);
        const std::uint64_t capitals = classified.capitals().window(at);
        const std::uint64_t words = digits | classified.letters().window(at);
        const std::uint64_t two = digits & digits >> 1;
        const std::uint64_t four = two & two >> 2;
        const std::uint64_t apart = digits & digits >> 2 & digits >> 4 & digits >> 6 & digits >> 8;
        starts |=
            ((four & four >> 5) | apart | (capitals & capitals >> 1 & two >> 2)) & ~(words << 1 | inWord);
        inWord = words >> (stride - 1) & 1;
    }
    return starts != 0;
}

/// The windows of `text` that pass `rough` and then `fine`, if there is one, with their surroundings.
template <typename Rough, typename Fine>
std::vector<std::string_view> regionsWhere(std::string_view text, Rough rough, Fine fine) {
    constexpr std::size_t margin = 64;
    constexpr std::size_t stride = 40;
    std::vector<std::string_view> regions;
    for (std::size_t first = 0; first < text.size(); first += 64 * stride) {
        // Tested first and gathered afterwards, since a branch for each window is often guessed wrong.
        std::uint64_t passed = 0;
        if (first + 64 * stride <= text.size()) {
#pragma GCC unroll 64
            for (std::size_t bit = 1; bit <= 64; ++bit) {
                passed = 2 * passed + rough(first + (64 - bit) * stride);
            }
        } else {
            for (std::size_t bit = 0; first + bit * stride < text.size(); ++bit) {
                passed |= rough(first + bit * stride) << bit;
            }
        }
        if constexpr (!std::is_null_pointer_v<Fine>) {
            for (std::uint64_t rest = passed; rest != 0; rest &= rest - 1) {
                passed ^= rest & -rest & (std::uint64_t(fine(first + std::countr_zero(rest) * stride)) - 1);
            }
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

bool holdsLongWordAndDot(const scan::ClassifiedText& classified) {
    constexpr std::size_t longWord = 24;
    const std::string_view text = classified.text();
    const scan::ByteMarks letters = classified.letters();
    const scan::ByteMarks digits = classified.digits();
    for (std::size_t at = 0; at < text.size(); at += 64 - longWord) {
        const std::uint64_t words = letters.window(at) | digits.window(at);
        std::uint64_t rows = words & words >> 8 & words >> 16;
        rows &= rows >> 4;
        rows &= rows >> 2;
        rows &= rows >> 1;
        for (rows &= ~(words >> longWord); rows != 0; rows &= rows - 1) {
            if (text.substr(at + std::countr_zero(rows) + longWord).starts_with('.')) {
                return true;
            }
        }
    }
    return false;
}

std::vector<std::string_view> tokenRegions(const scan::ClassifiedText& classified) {
    const auto test = [digits = classified.digits(), capitals = classified.capitals()](std::size_t at) {
        return mayHoldToken(digits.window(at), capitals.window(at));
    };
    return scan::withBestInstructions([&] { return regionsWhere(classified.text(), test, nullptr); });
}

std::vector<std::string_view> accountRegions(const scan::ClassifiedText& classified) {
    const scan::ByteMarks digits = classified.digits();
    const auto enough = [digits](std::size_t at) { return atLeast(8, digits.window(at)); };
    const auto inRow = [digits](std::size_t at) { return hasRowOfDigits(digits.window(at)); };
    return scan::withBestInstructions([&] {
        std::vector<std::string_view> regions = regionsWhere(classified.text(), enough, inRow);
        std::erase_if(regions, [&](std::string_view region) { return !mayBeginAccount(classified, region); });
        return regions;
    });
}

} // namespace nodgate::inspect
