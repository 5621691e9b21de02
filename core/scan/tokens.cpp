#include "core/scan/tokens.h"

#include "core/scan/alphabet.h"
#include "core/scan/blocks.h"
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
    for (const char c : token) {
        if (isBase64(c)) {
            places = (places << 1 | 1) & asciiPlaces(c);
            // The eleventh place ends the eighth byte.
            if ((places >> 10 & 1) != 0) {
                alignments |= 1U << ((count + 2) % 4);
            }
            ++count;
        }
    }
    if (count < 24) {
        return alignments;
    }
    const std::size_t upper = countBytes(token, upperBytes);
    const std::size_t lower = countBytes(token, letterBytes) - upper;
    const std::size_t digits = countBytes(token, digitBytes);
    if (upper * 4 >= count && lower * 8 >= count) {
        alignments |= count <= shortToken ? 15 : 1;
    }
    return count > shortToken || (upper > 0 && digits * 8 >= count) ? alignments | 1 : alignments;
}

constexpr auto notBase64Bytes = [](auto c) {
    return (alnumBytes(c) | (c == '+') | (c == '-') | (c == '/') | (c == '_')) == 0;
};

/// The end of the run at `at`, with the lines that it is wrapped onto.
std::size_t wrappedEnd(std::string_view text, std::size_t at) {
    for (;;) {
        const std::size_t end = findByte(text, at, notBase64Bytes);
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
    std::size_t start = runStart(text, at, isBase64);
    if (start > 0 && (text.substr(start - 1, 2) == "\\n" || text.substr(start - 1, 2) == "\\t")) {
        ++start; // The letter belongs to the escape before the token.
    }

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
std::size_t decodeNumbers(std::string_view text, std::size_t at, std::size_t shortest,
                          const TokenVisitor& visit) {
    const std::size_t end = runEnd(text, at, inNumberList);
    // The list runs from its first group with a digit to its last: words such as "a" and "be" are no part of
    // it.
    const auto noDigit = [](char c) { return !isDigit(c); };
    const std::size_t start = runStart(text, runEnd(text, runStart(text, at, inNumberList), noDigit), isHex);
    const std::string_view list =
        text.substr(start, runEnd(text, runStart(text, end, noDigit), isHex) - start);
    if (countBytes(list, digitBytes) < shortest) {
        return end;
    }
    std::string hex;
    std::string codes[3];
    forEachRun(list, isHex, [&](std::string_view group) {
        if (group.size() >= 16) {
            visit(TokenKind::Hex, decodeHex(group.substr(1)), group);
            hex += decodeHex(group);
        } else {
            for (std::size_t pair = 0; pair + 1 < group.size(); pair += 2) {
                hex += static_cast<char>(hexValue(group[pair]) << 4 | hexValue(group[pair + 1]));
            }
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

/// The bits that begin a row of at least `length` set bits; `length` is from 8 to 16.
std::uint64_t rowStarts(std::uint64_t bits, std::size_t length) {
    bits &= bits >> 1;
    bits &= bits >> 2;
    bits &= bits >> 4;
    return bits & bits >> (length - 8);
}

/// Calls `decode`, which returns where it stopped, at each place of a window that lies beyond `done`.
template <typename Decode>
void decodeAt(std::uint64_t places, std::size_t window, std::size_t& done, const Decode& decode) {
    while (places != 0 && done < window + 64) {
        places &= ~std::uint64_t(0) << (std::max(done, window) - window);
        if (places != 0) {
            done = decode(window + std::countr_zero(places));
        }
    }
}

} // namespace

void decodeTokens(std::string_view text, std::size_t shortest, const TokenVisitor& visit) {
    shortest = std::clamp<std::size_t>(shortest, 8, 16);
    std::size_t lettersDone = 0;
    std::size_t numbersDone = 0;
    // Windows overlap by the shortest token. Encoded data has that many letters and digits in a row,
    // which most names with underscores have not; a list of numbers is dense with digits.
    for (std::size_t window = 0; window < text.size(); window += 48) {
        decodeAt(rowStarts(testWindow(text, window, alnumBytes), shortest), window, lettersDone,
                 [&](std::size_t at) { return decodeLetters(text, at, shortest, visit); });
        const std::uint64_t digits = testWindow(text, window, digitBytes);
        if (digits != 0 && static_cast<std::size_t>(std::popcount(digits)) >= shortest * 3 / 4) {
            decodeAt(digits, window, numbersDone,
                     [&](std::size_t at) { return decodeNumbers(text, at, shortest, visit); });
        }
    }
}

} // namespace nodgate::scan
