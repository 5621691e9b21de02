#include "core/scan/tokens.h"

#include "core/scan/alphabet.h"
#include "core/scan/blocks.h"
#include "core/scan/decode.h"
#include "core/scan/instructions.h"

#include <algorithm>
#include <utility>

namespace nodgate::scan {
namespace {

/// Up to this length, trying every alignment costs little.
constexpr std::size_t shortToken = 512;
constexpr std::size_t shortestWrappedLine = 16;

/// Bit N is set where the character can stand at place N of three base64 groups that spell ASCII.
constexpr ByteTable<std::uint16_t> asciiPlaces([](char c) {
    const unsigned value = base64Value(c);
    if (value == notADigit) {
        return 0U;
    }
    const bool first = (value >= 8 && value < 32) || value == 2 || value == 3;
    return (unsigned(first) | unsigned((value & 8) == 0) << 1 | unsigned((value & 2) == 0) << 2 | 8) * 0x111;
});

/// A bit for each alignment that is worth decoding. Most long runs are names, and have none.
unsigned base64Alignments(const ClassifiedText& classified, std::string_view token) {
    unsigned places = 0;
    std::size_t count = 0;
    // A ring with a bit for each digit, set where it stood at the eleventh place: that ends the eighth byte.
    std::uint64_t ends = 0;
    for (const char c : token) {
        if (const unsigned fitting = asciiPlaces(c); fitting != 0) {
            places = (places << 1 | 1) & fitting;
            ends = std::rotr(ends | (places >> 10 & 1), 1);
            ++count;
        }
    }
    ends = std::rotl(ends, static_cast<int>((count + 2) % 4));
    for (unsigned width = 32; width >= 4; width /= 2) {
        ends |= ends >> width;
    }
    unsigned alignments = ends & 15;
    if (count < 24) {
        return alignments;
    }
    const std::size_t start = offsetIn(classified.text(), token);
    const std::size_t upper = classified.capitals().count(start, start + token.size());
    const std::size_t lower = classified.letters().count(start, start + token.size()) - upper;
    const std::size_t digits = classified.digits().count(start, start + token.size());
    if (upper * 4 >= count && lower * 8 >= count) {
        alignments |= count <= shortToken ? 15 : 1;
    }
    return count > shortToken || (upper > 0 && digits * 8 >= count) ? alignments | 1 : alignments;
}

constexpr ByteTable<bool> inBase64(isBase64);
constexpr auto notBase64 = [](char c) { return !isBase64(c); };

/// The end of the run at `at`, with the lines that it is wrapped onto.
std::size_t wrappedEnd(std::string_view text, std::size_t at) {
    for (;;) {
        const std::size_t end = findByte(text, at, byTable<notBase64>);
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

/// Visits what `run` decodes to from each of its first eight characters. It is decoded once and shifted.
void decodeBase32Alignments(std::string_view run, const TokenVisitor& visit) {
    // Zeros follow, which bring out the last bits and leave room to read and write whole words.
    constexpr std::size_t zeros = 24;
    std::array<char, shortToken + zeros> padded;
    run.copy(padded.data(), run.size());
    std::fill_n(padded.data() + run.size(), zeros, 'A');
    std::array<char, padded.size()> whole;
    const std::size_t bits = 5 * (decodeBase32({padded.data(), run.size() + zeros}, whole.data()) - zeros);
    std::array<char, padded.size()> shifted;
    for (std::size_t skip = 0, skipped = 0; skip<8; skipped += run[skip++]> ' ' ? 5 : 0) {
        const std::size_t size = (bits - skipped) / 8;
        for (std::size_t at = 0; at < size; at += 7) {
            std::uint64_t word = 0;
            std::memcpy(&word, whole.data() + skipped / 8 + at, sizeof word);
            word = __builtin_bswap64(__builtin_bswap64(word) << skipped % 8);
            std::memcpy(shifted.data() + at, &word, sizeof word);
        }
        visit(TokenKind::Base32, {shifted.data(), size}, run);
    }
}

constexpr auto notUpperBase32 = [](char c) { return c > ' ' && (base32Value(c) == notADigit || isLower(c)); };
constexpr auto notLowerBase32 = [](char c) { return c > ' ' && (base32Value(c) == notADigit || isUpper(c)); };

/// The bits that begin a row of at least `length` set bits; `length` is from 8 to 16.
std::uint64_t rowStarts(std::uint64_t bits, std::size_t length) {
    bits &= bits >> 1;
    bits &= bits >> 2;
    bits &= bits >> 4;
    return bits & bits >> (length - 8);
}

/// Decodes the runs of `token` that have no byte which passes `ends`.
template <typename Test>
void decodeBase32Runs(std::string_view token, Test ends, std::size_t shortest, const TokenVisitor& visit) {
    for (std::size_t at = 0; at + shortest <= token.size();) {
        const std::uint64_t rows = rowStarts(~testWindow(token, at, ends), shortest);
        if (rows == 0) {
            at += 48;
            continue;
        }
        const std::size_t start = std::min(at + std::countr_zero(rows), token.size());
        at = findByte(token, start, ends);
        const std::string_view run = token.substr(start, at - start);
        if (run.size() > shortToken) {
            visit(TokenKind::Base32, decodeBase32(run), run);
        } else if (run.size() >= 32 || (run.size() >= shortest && holdsByte(run, digitBytes))) {
            decodeBase32Alignments(run, visit);
        }
    }
}

/// Returns where the token ends.
std::size_t decodeLetters(const ClassifiedText& classified, std::size_t at, std::size_t shortest,
                          const TokenVisitor& visit) {
    const std::string_view text = classified.text();
    std::size_t start = runStart(text, at, inBase64);
    if (start > 0 && (text.substr(start - 1, 2) == "\\n" || text.substr(start - 1, 2) == "\\t")) {
        ++start; // The letter belongs to the escape before the token.
    }

    const std::size_t end = wrappedEnd(text, start);
    const std::string_view token = text.substr(start, end - start);
    const std::size_t padded = runEnd(text.substr(0, end + 2), end, [](char c) { return c == '='; });
    const unsigned alignments = base64Alignments(classified, token);
    for (std::size_t skip = 0; skip < 4; ++skip) {
        if ((alignments >> skip & 1) != 0) {
            Buffer<char, shortToken> bytes(token.size());
            const std::size_t digits = decodeBase64(token.substr(skip), bytes.data());
            visit(TokenKind::Base64, {bytes.data(), digits * 6 / 8}, text.substr(start, padded - start));
        }
    }
    decodeBase32Runs(token, byTable<notUpperBase32>, shortest, visit);
    decodeBase32Runs(token, byTable<notLowerBase32>, shortest, visit);
    return end;
}

constexpr ByteTable<bool> inNumberList([](char c) {
    return isHex(c) || std::string_view("xX \t\r\n,;:.-_|/+").find(c) != std::string_view::npos;
});
constexpr auto notInNumberList = [](char c) { return !inNumberList(c); };

/// Those `digits` of a window whose list has enough of them, or may go on beyond the window.
std::uint64_t inLongLists(std::uint64_t digits, std::uint64_t list, std::size_t shortest) {
    const std::uint64_t first = list & ~(list + 1);
    std::uint64_t kept = digits & first;
    for (std::uint64_t rest = digits & ~first; rest != 0;) {
        // Adding a list's first digit carries through to the list's end.
        const std::uint64_t run = list & ~(list + (rest & -rest));
        const bool enough = std::cmp_greater_equal(std::popcount(rest & run), shortest);
        kept |= rest & run & -(std::uint64_t(enough) | run >> 63);
        rest &= ~run;
    }
    return kept;
}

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

/// Hex in groups of any size, and character codes in decimal, octal or binary.
[[gnu::noinline]] void decodeList(std::string_view text, std::size_t begin, std::size_t end,
                                  const TokenVisitor& visit) {
    // The list runs from its first group with a digit to its last: words such as "a" and "be" are no part of
    // it.
    const auto noDigit = [](char c) { return !isDigit(c); };
    const std::size_t start = runStart(text, runEnd(text, begin, noDigit), isHex);
    const std::string_view list =
        text.substr(start, runEnd(text, runStart(text, end, noDigit), isHex) - start);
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
}

/// Returns where the list of numbers around `at` ends.
std::size_t decodeNumbers(const ClassifiedText& classified, std::size_t at, std::size_t shortest,
                          const TokenVisitor& visit) {
    const std::string_view text = classified.text();
    const std::size_t begin = runStart(text, at, inNumberList);
    const std::size_t end = findByte(text, at, byTable<notInNumberList>);
    if (classified.digits().count(begin, end) >= shortest) {
        decodeList(text, begin, end, visit);
    }
    return end;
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

/// Windows overlap by the shortest token.
constexpr std::size_t windowStride = 48;

bool isDense(std::uint64_t digits, std::size_t shortest) {
    return std::cmp_greater_equal(std::popcount(digits), shortest * 3 / 4);
}

/// The first window from `at` that may hold a token. Encoded data has `shortest` letters and digits in a
/// row, which most names with underscores have not; a list of numbers is dense with digits.
std::size_t nextWindow(ByteMarks letters, ByteMarks digits, std::size_t at, std::size_t end,
                       std::size_t shortest) {
    while (at < end && rowStarts(letters.window(at) | digits.window(at), shortest) == 0 &&
           !isDense(digits.window(at), shortest)) {
        at += windowStride;
    }
    return at;
}

void decodeWindows(const ClassifiedText& classified, std::size_t shortest, const TokenVisitor& visit) {
    const std::string_view text = classified.text();
    const ByteMarks letterMarks = classified.letters();
    const ByteMarks digitMarks = classified.digits();
    std::size_t lettersDone = 0;
    std::size_t numbersDone = 0;
    for (std::size_t window = 0;
         (window = nextWindow(letterMarks, digitMarks, window, text.size(), shortest)) < text.size();
         window += windowStride) {
        const std::uint64_t digits = digitMarks.window(window);
        decodeAt(rowStarts(letterMarks.window(window) | digits, shortest), window, lettersDone,
                 [&](std::size_t at) { return decodeLetters(classified, at, shortest, visit); });
        if (isDense(digits, shortest) && numbersDone < window + 64) {
            decodeAt(inLongLists(digits, testWindow(text, window, byTable<inNumberList>), shortest), window,
                     numbersDone,
                     [&](std::size_t at) { return decodeNumbers(classified, at, shortest, visit); });
        }
    }
}

} // namespace

void decodeTokens(const ClassifiedText& classified, std::size_t shortest, const TokenVisitor& visit) {
    withBestInstructions([&] { decodeWindows(classified, std::clamp<std::size_t>(shortest, 8, 16), visit); });
}

} // namespace nodgate::scan
