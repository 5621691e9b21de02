#include "core/scan/reading.h"

#include "core/base/text.h"
#include "core/scan/alphabet.h"
#include "core/scan/blocks.h"
#include "core/scan/escapes.h"
#include "core/scan/instructions.h"

#include <algorithm>

namespace nodgate::scan {
namespace {

/// Ends a piece. No token or phrase goes on across it, and no decoder drops it.
constexpr std::string_view pieceEnd = "\xFF\n";
/// Enough for the longest phrase that one escape can be part of.
constexpr std::size_t margin = 256;
constexpr std::size_t longestMargin = 4096;
/// origin() reads a piece's escapes again, so pieces stay short.
constexpr std::size_t longestPiece = 512;
constexpr std::size_t shortestStretch = 8;

bool isWithinWord(char c) {
    return c > ' ' && c != '"';
}

std::size_t marginEnd(std::string_view text, std::size_t at) {
    return runEnd(text.substr(0, at + longestMargin), std::min(at + margin, text.size()), isWithinWord);
}

std::size_t marginStart(std::string_view text, std::size_t at) {
    const std::size_t least = at - std::min(at, longestMargin);
    return least + runStart(text.substr(least), at - std::min(at, margin) - least, isWithinWord);
}

/// A row of 3s is hex for itself, and a long one in a table of numbers would seem nested without end.
std::string withShortRowsOfThrees(std::string_view text) {
    constexpr std::string_view row = "33333333333333333333333333333333";
    std::string out;
    for (std::size_t at = 0; (at = text.find(row)) != std::string_view::npos;) {
        const std::size_t end = runEnd(text, at, [](char c) { return c == '3'; });
        out += text.substr(0, at + row.size() + (end - at) % 8);
        text.remove_prefix(end);
    }
    return out += text;
}

/// From `at`, where no stretch of text is under way, to a later such place, past nothing but stretches that
/// are too short. Most of what is decoded is a name or a digest, and gives such noise.
std::size_t skipNoise(std::string_view bytes, std::size_t at) {
    while (at + shortestStretch <= bytes.size()) {
        const std::uint64_t ascii = testWindow(bytes, at, [](auto c) { return c >= 0; });
        const std::uint64_t later = testWindow(bytes, at, [](auto c) { return c < -64; });
        // More than UTF-8 allows, which does no harm. The last byte's successor is out of sight.
        const std::uint64_t first = ~ascii & ~later & (later >> 1 | std::uint64_t(1) << 63);
        const std::uint64_t second = first << 1 & later;
        const std::uint64_t third = second << 1 & later;
        const std::uint64_t text = ascii | first | second | third | (third << 1 & later);
        std::uint64_t rows = text & text >> 1;
        rows &= rows >> 2;
        rows &= rows >> 4;
        static_assert(shortestStretch == 8);
        if (rows != 0) {
            return at + std::countr_zero(rows);
        }
        at += 64 - std::countl_one(text);
    }
    return bytes.size();
}

/// Such as "\brief" in a comment. Read as an escape, it would have most of a header searched twice.
bool isMarkupCommand(std::string_view text, std::size_t at) {
    return at > 0 && text[at - 1] == ' ' && text[at] == '\\' && runEnd(text.substr(at, 5), 1, isLower) == 5 &&
           std::string_view("bfrt").find(text[at + 1]) != std::string_view::npos;
}

/// What \n, \t and \" stand for, which every line of text in JSON has; else 0.
constexpr ByteTable<char> jsonEscapes([](char kind) {
    return kind == 'n' ? '\n' : kind == 't' ? '\t' : kind == '"' ? '"' : '\0';
});

/// Copies `source` from `at`, which is not 0, to `out` for as long as those escapes follow one another
/// closely and `at` is within `last`. Returns where it stopped. It writes no more than `source` has left,
/// and less than 128 bytes past what `last` maps to.
std::size_t copyJsonLines(std::string_view source, ByteMarks starts, std::size_t at, std::size_t last,
                          char*& out) {
    constexpr std::size_t longestLine = 112;
    char* next = out;
    while (at <= last && at + 128 <= source.size()) {
        const std::size_t line = starts.distance(at);
        const char* escape = source.data() + at + line;
        const char meaning = jsonEscapes(escape[1]);
        // One branch for all, since line ends and tabs come in no order that a processor can guess.
        const int mayBeMarkup = int(meaning == '\t') & int(escape[-1] == ' ');
        if ((int(line > longestLine) | int(escape[0] != '\\') | int(meaning == 0) | mayBeMarkup) != 0) {
            break;
        }
#pragma GCC unroll 8
        for (std::size_t offset = 0; offset < longestLine; offset += sizeof(Block)) {
            std::memcpy(next + offset, source.data() + at + offset, sizeof(Block));
        }
        next[line] = meaning;
        next += line + 1;
        at += line + 2;
    }
    out = next;
    return at;
}

/// Appends to a string through a pointer. The string has its right size once this is gone.
class Appender {
public:
    explicit Appender(std::string& text) : m_text(text) {}
    Appender(const Appender&) = delete;
    ~Appender() { m_text.resize(m_size); }

    std::size_t size() const { return m_size; }

    /// Where up to `count` bytes may be written.
    char* room(std::size_t count) {
        constexpr std::size_t step = 4096;
        if (m_size + count > m_text.size()) {
            m_text.resize(std::max(m_size + count, std::min(m_size + step, m_text.capacity())));
        }
        return m_text.data() + m_size;
    }
    void writtenUpTo(const char* end) { m_size = end - m_text.data(); }
    void put(std::string_view bytes) { m_size += bytes.copy(room(bytes.size()), bytes.size()); }

private:
    std::string& m_text;
    std::size_t m_size = 0;
};

/// A cheap test that spares most uses of & and % in code the reading.
[[gnu::always_inline]] inline bool mayBeEscape(std::string_view text, std::size_t at) {
    static constexpr ByteTable<std::uint8_t> kindOf([](char c) {
        return c == '&' ? 1 : c == '%' ? 2 : c == '\\' ? 4 : 8;
    });
    static constexpr ByteTable<std::uint8_t> kindsBefore([](char c) {
        return (isLetter(c) || c == '#' ? 1 : 0) | (isHex(c) || c == 'u' ? 2 : 0) | (c > ' ' ? 4 : 0) | 8;
    });
    return at + 1 == text.size() || (kindOf(text[at]) & kindsBefore(text[at + 1])) != 0;
}

[[gnu::always_inline]] inline std::size_t readEscapeAt(std::string_view text, std::size_t at,
                                                       std::string& meaning) {
    return !mayBeEscape(text, at) || isMarkupCommand(text, at) ? 0 : readAnyEscape(text.substr(at), meaning);
}

} // namespace

Reading Reading::ofEscapes(const ClassifiedText& classified) {
    Reading reading("escapes");
    reading.m_escaped = classified.text();
    reading.readEscapes(classified.escapeStarts());
    return reading;
}

void Reading::readEscapes(ByteMarks starts) {
    const std::string_view source = m_escaped;
    Appender out(m_text);
    std::size_t done = 0;
    std::size_t pieceStart = 0;
    const auto beginPiece = [&] {
        m_pieces.push_back({out.size(), source.substr(done)});
        pieceStart = done;
    };
    std::string meaning;
    for (std::size_t at = 0; (at = starts.next(at)) < source.size();) {
        meaning.clear();
        const std::size_t length = readEscapeAt(source, at, meaning);
        if (length == 0) {
            ++at;
            continue;
        }
        if (m_pieces.empty()) {
            done = marginStart(source, at);
            m_text.reserve(source.size() - done + margin);
            beginPiece();
        } else if (at - done > 2 * margin && marginEnd(source, done) < marginStart(source, at)) {
            out.put(source.substr(done, marginEnd(source, done) - done));
            out.put(pieceEnd);
            done = marginStart(source, at);
            beginPiece();
        } else if (done - pieceStart > longestPiece) {
            beginPiece();
        }
        out.put(source.substr(done, at - done));
        out.put(meaning);
        at += length;
        if (source[at - length] == '\\') {
            char* next = out.room(std::min(source.size() - at, 2 * longestPiece));
            at = withBestInstructions(
                [&] { return copyJsonLines(source, starts, at, pieceStart + longestPiece, next); });
            out.writtenUpTo(next);
        }
        done = at;
    }
    if (!m_pieces.empty()) {
        out.put(source.substr(done, marginEnd(source, done) - done));
    }
}

void Reading::add(std::string_view bytes, std::string_view source) {
    if (m_pieces.empty() || m_pieces.back().source.data() != source.data() ||
        m_pieces.back().source.size() != source.size()) {
        m_pieces.push_back({m_text.size(), source});
    }
    m_text.append(bytes).append(pieceEnd);
}

void Reading::addText(std::string_view bytes, std::string_view source) {
    const auto nextStretch = [&](std::size_t at) {
        return withBestInstructions([&] { return skipNoise(bytes, at); });
    };
    for (std::size_t at = 0; (at = nextStretch(at)) < bytes.size(); ++at) {
        const std::size_t start = at;
        std::size_t printable = 0;
        while (at < bytes.size()) {
            if ((bytes[at] & 0x80) == 0) {
                printable += bytes[at++] >= ' ' ? 1 : 0;
                continue;
            }
            const bool mayBeUtf8 =
                (bytes[at] & 0x40) != 0 && at + 1 < bytes.size() && (bytes[at + 1] & 0xC0) == 0x80;
            const CodePoint character = mayBeUtf8 ? decodeUtf8(bytes.substr(at)) : CodePoint{};
            if (!character.valid) {
                break;
            }
            at += character.length;
            ++printable;
        }
        if (printable >= shortestStretch) {
            add(withShortRowsOfThrees(bytes.substr(start, at - start)), source);
        }
    }
}

std::string_view Reading::originOfByte(std::size_t offset) const {
    const Piece& piece = *std::prev(std::ranges::upper_bound(m_pieces, offset, {}, &Piece::offset));
    if (m_escaped.empty()) {
        return piece.source;
    }
    std::string_view rest = piece.source;
    std::string meaning;
    for (std::size_t reached = piece.offset; !rest.empty(); meaning.clear()) {
        const std::size_t length = readEscapeAt(m_escaped, offsetIn(m_escaped, rest), meaning);
        reached += length == 0 ? 1 : meaning.size();
        if (reached > offset) {
            return rest.substr(0, std::max<std::size_t>(length, 1));
        }
        rest.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return rest;
}

std::string_view Reading::origin(std::string_view part) const {
    const std::size_t offset = offsetIn(m_text, part);
    const std::string_view first = originOfByte(offset);
    const std::string_view last = part.size() > 1 ? originOfByte(offset + part.size() - 1) : first;
    return {std::min(first.data(), last.data()),
            std::max(first.data() + first.size(), last.data() + last.size())};
}

} // namespace nodgate::scan
