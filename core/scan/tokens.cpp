#include "core/scan/tokens.h"

#include "core/scan/alphabet.h"
#include "core/scan/decode.h"

#include <algorithm>

namespace nodgate::scan {
namespace {

/// Up to this length, trying every alignment costs little.
constexpr std::size_t shortToken = 512;
constexpr std::size_t shortestWrappedLine = 16;

/// Bit N is set where the character can stand at place N of three base64 groups that spell ASCII.
constexpr ByteTable<std::uint16_t> asciiPlaces([](char c) {
    const unsigned value = base64Value(c);
    const bool first = (value >= 8 && value < 32) || value == 2 || value == 3;
    return (unsigned(first) | unsigned((value & 8) == 0) << 1 | unsigned((value & 2) == 0) << 2 | 8) * 0x111;
});

/// A bit for each alignment that is worth decoding. Most long runs are names, and have none.
unsigned base64Alignments(std::string_view token) {
    unsigned alignments = 0;
    unsigned places = 0;
    std::size_t count = 0;
    std::size_t upper = 0;
    std::size_t lower = 0;
    for (const char c : token) {
        if (isBase64(c)) {
            places = (places << 1 | 1) & asciiPlaces(c);
            // The eleventh place ends the eighth byte.
            alignments |= (places >> 10 & 1) << ((count + 2) % 4);
            ++count;
            upper += isUpper(c) ? 1 : 0;
            lower += isLower(c) ? 1 : 0;
        }
    }
    if (count >= 24 && upper * 4 >= count && lower * 8 >= count) {
        alignments |= count <= shortToken ? 15 : 1;
    }
    return count > shortToken ? alignments | 1 : alignments;
}

/// The end of the run at `at`, with the lines that it is wrapped onto.
std::size_t wrappedEnd(std::string_view text, std::size_t at) {
    for (;;) {
        const std::size_t end = runEnd(text, at, isBase64);
        const std::size_t lineEnd = end + (text.substr(end).starts_with('\r') ? 1 : 0);
        if (end - at < shortestWrappedLine || !text.substr(lineEnd).starts_with('\n')) {
            return end;
        }
        at = runEnd(text, lineEnd + 1, [](char c) { return c == ' ' || c == '\t'; });
        if (at == text.size() || !isBase64(text[at])) {
            return end;
        }
    }
}

void decodeBase32Runs(std::string_view token, std::size_t shortest, const TokenVisitor& visit) {
    const auto decode = [&](std::string_view run) {
        if (run.size() < shortest || (run.size() < 32 && std::ranges::none_of(run, isDigit))) {
            return;
        }
        for (std::size_t skip = 0; skip < (run.size() <= shortToken ? 8 : 1); ++skip) {
            visit(TokenKind::Base32, decodeBase32(run.substr(skip)), run);
        }
    };
    static constexpr ByteTable<bool> upper(
        [](char c) { return c <= ' ' || (base32Value(c) != notADigit && !isLower(c)); });
    static constexpr ByteTable<bool> lower(
        [](char c) { return c <= ' ' || (base32Value(c) != notADigit && !isUpper(c)); });
    // A run that is long enough covers one of these places, so the rest need no look.
    for (const auto* test : {&upper, &lower}) {
        for (std::size_t at = shortest - 1; at < token.size(); at += shortest) {
            if ((*test)(token[at])) {
                const std::size_t start = runStart(token, at, *test);
                at = runEnd(token, at, *test);
                decode(token.substr(start, at - start));
            }
        }
    }
}

/// Returns where the token ends.
std::size_t decodeLetters(std::string_view text, std::size_t at, std::size_t shortest,
                          const TokenVisitor& visit) {
    const std::size_t start = runStart(text, at, isBase64);
    const std::size_t end = wrappedEnd(text, start);
    const std::string_view token = text.substr(start, end - start);
    const std::size_t padded = runEnd(text.substr(0, end + 2), end, [](char c) { return c == '='; });
    const unsigned alignments = base64Alignments(token);
    for (std::size_t skip = 0; skip < 4; ++skip) {
        if ((alignments >> skip & 1) != 0) {
            visit(TokenKind::Base64, decodeBase64(token.substr(skip)), text.substr(start, padded - start));
        }
    }
    decodeBase32Runs(token, shortest, visit);
    return end;
}

constexpr ByteTable<bool> inNumberList([](char c) {
    return isHex(c) || std::string_view("xX \t\r\n,;:.-_|/+").find(c) != std::string_view::npos;
});

/// The byte that `digits` spell, or one that is never text.
char codeOf(std::string_view digits, unsigned base) {
    unsigned value = 0;
    for (const char digit : digits) {
        value = value * base + hexValue(digit);
        if (hexValue(digit) >= base || value > 0xFF) {
            return '\xFF';
        }
    }
    return static_cast<char>(value);
}

/// Hex in groups of any size, and character codes in decimal, octal or binary. Returns the list's end.
std::size_t decodeNumbers(std::string_view text, std::size_t at, const TokenVisitor& visit) {
    const std::size_t end = runEnd(text, at, inNumberList);
    std::size_t start = runStart(text, at, inNumberList);
    start = runEnd(text, start, [](char c) { return !isHex(c); });
    const std::string_view list =
        text.substr(start, runStart(text, end, [](char c) { return !isHex(c); }) - start);
    std::string hex;
    std::string codes[3];
    forEachRun(list, isHex, [&](std::string_view group) {
        if (group.size() >= 16) {
            visit(TokenKind::Hex, decodeHex(group.substr(1)), group);
        }
        if (group.size() > 1) {
            hex += decodeHex(group);
        }
        codes[0] += codeOf(group, 10);
        codes[1] += codeOf(group, 8);
        for (; group.size() >= 7 && hexValue(group[0]) < 2;
             group.remove_prefix(std::min<std::size_t>(8, group.size()))) {
            codes[2] += codeOf(group.substr(0, 8), 2);
        }
    });
    visit(TokenKind::Hex, hex, list);
    for (const std::string& bytes : codes) {
        if (bytes.size() >= 8) {
            visit(TokenKind::Codes, bytes, list);
        }
    }
    return end;
}

// One word holds two counters, so that the loop over every byte has no branch but the rare one:
// the low byte counts a run of base64, and the high byte the digits of a list of numbers.
constexpr unsigned letterCounter = 0x00FF;
constexpr unsigned digitCounter = 0xFF00;
constexpr ByteTable<unsigned> counterSteps([](char c) { return 1 + (isDigit(c) ? 0x100 : 0); });
constexpr ByteTable<unsigned> countersKept([](char c) {
    return (isBase64(c) ? letterCounter : 0) | (inNumberList(c) ? digitCounter : 0);
});

} // namespace

void decodeTokens(std::string_view text, std::size_t shortest, const TokenVisitor& visit) {
    shortest = std::clamp<std::size_t>(shortest, 8, 64);
    // Added to the counters, this sets the top bit of each one that has reached `shortest`.
    const auto bias = static_cast<unsigned>((0x80 - shortest) * 0x101);
    unsigned counters = 0;
    std::size_t lettersDone = 0;
    std::size_t numbersDone = 0;
    for (const char& c : text) {
        counters = (counters + counterSteps(c)) & countersKept(c);
        const unsigned full = (counters + bias) & 0x8080;
        if (full == 0) [[likely]] {
            continue;
        }
        const auto at = static_cast<std::size_t>(&c - text.data());
        if ((full & letterCounter) != 0) {
            counters &= ~letterCounter;
            lettersDone = at < lettersDone ? lettersDone : decodeLetters(text, at, shortest, visit);
        }
        if ((full & digitCounter) != 0) {
            counters &= ~digitCounter;
            numbersDone = at < numbersDone ? numbersDone : decodeNumbers(text, at, visit);
        }
    }
}

} // namespace nodgate::scan
