#include "core/inspect/shape.h"

#include "core/base/text.h"
#include "core/scan/alphabet.h"

#include <algorithm>

namespace nodgate::inspect {
namespace {

/// For each letter, a bit for each letter that commonly follows it in English and in code. These
/// are two pairs in five, so random letters miss them more often than not.
constexpr auto commonFollowers = [] {
    constexpr std::string_view rows[] = {"bcdfgiklmnprstuvwxy",
                                         "aeijlorsuy",
                                         "acehiklortuy",
                                         "adeilorsuy",
                                         "abcdefgilmnpqrstvwxy",
                                         "aefilortuy",
                                         "aeghilnorsu",
                                         "aeiortuy",
                                         "abcdefglmnoprstvxz",
                                         "aeosu",
                                         "aeis",
                                         "adeilostuy",
                                         "abeilmopsu",
                                         "acdefgiklnopstuvy",
                                         "abcdfgiklmnoprstuvwx",
                                         "aehiloprstuy",
                                         "u",
                                         "acdegiklmnorstuvy",
                                         "acehiklmopstuy",
                                         "acehilmoprstuwy",
                                         "abcdefgilmnprst",
                                         "aeio",
                                         "aehinors",
                                         "aceipt",
                                         "elmnopst",
                                         "aeio"};
    std::array<std::uint32_t, 26> bits{};
    for (std::size_t letter = 0; letter < bits.size(); ++letter) {
        for (const char follower : rows[letter]) {
            bits[letter] |= 1U << (follower - 'a');
        }
    }
    return bits;
}();

bool isCommonPair(char first, char second) {
    return scan::isLetter(first) && scan::isLetter(second) &&
           !(scan::isLower(first) && scan::isUpper(second)) &&
           (commonFollowers[(first | 0x20) - 'a'] >> ((second | 0x20) - 'a') & 1) != 0;
}

constexpr std::string_view standInWords[] = {"example",   "placeholder", "redacted", "changeme", "change_me",
                                             "change-me", "replace",     "insert",   "your"};

/// The length of the stand-in that `lower` begins with; else 0.
std::size_t standInLength(std::string_view lower) {
    if (std::string_view("x0*.").find(lower[0]) != std::string_view::npos) {
        const std::size_t row = scan::runEnd(lower, 0, [&](char c) { return c == lower[0]; });
        return row >= (lower[0] == '0' ? 12 : lower[0] == 'x' ? 4 : 3) ? row : 0;
    }
    for (const std::string_view word : standInWords) {
        if (lower.starts_with(word)) {
            return word.size();
        }
    }
    return 0;
}

} // namespace

bool isWordy(std::string_view text) {
    std::size_t pairs = 0;
    std::size_t common = 0;
    for (std::size_t at = 1; at < text.size(); ++at) {
        const char first = text[at - 1];
        const char second = text[at];
        if (scan::isAlnum(first) && scan::isAlnum(second) &&
            !(scan::isDigit(first) && scan::isDigit(second))) {
            ++pairs;
            common += isCommonPair(first, second) ? 1 : 0;
        }
    }
    return pairs > 0 && common * 100 >= pairs * 62;
}

bool isMonotonous(std::string_view text) {
    std::array<std::uint32_t, 256> counts{};
    std::size_t most = 0;
    for (const unsigned char c : text) {
        most = std::max<std::size_t>(most, ++counts[c]);
    }
    return most * 5 > text.size() * 2;
}

bool hasDigit(std::string_view text) {
    return std::ranges::any_of(text, scan::isDigit);
}

std::string withoutStandIns(std::string_view text) {
    const std::string source = withoutOwnPlaceholders(text);
    const std::string lower = toLower(source);
    std::string rest;
    for (std::size_t at = 0; at < source.size();) {
        const std::size_t length = standInLength(std::string_view(lower).substr(at));
        if (length == 0) {
            rest += source[at];
        }
        at += std::max<std::size_t>(length, 1);
    }
    return rest;
}

std::string withoutOwnPlaceholders(std::string_view text) {
    constexpr std::string_view prefix = "nodgate-placeholder-";
    constexpr std::size_t digits = 32;
    std::string rest;
    for (std::size_t at = 0; (at = text.find(prefix)) != std::string_view::npos;) {
        rest += text.substr(0, at);
        at += prefix.size();
        text.remove_prefix(scan::runEnd(text.substr(0, at + digits), at, scan::isHex));
    }
    return rest += text;
}

} // namespace nodgate::inspect
