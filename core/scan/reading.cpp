#include "core/scan/reading.h"

#include "core/base/text.h"
#include "core/scan/alphabet.h"
#include "core/scan/blocks.h"
#include "core/scan/escapes.h"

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

constexpr auto mayBeginEscape = [](auto c) {
    return unusualBytes(c) | (c == '%') | (c == '&') | (c == '\\');
};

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

/// What \n or \" stands for, which every line of text in JSON has; else 0.
char jsonEscapeAt(std::string_view text, std::size_t at) {
    const char kind = text[at] == '\\' && at + 1 < text.size() ? text[at + 1] : '\0';
    return kind == 'n' ? '\n' : kind == '"' ? '"' : '\0';
}

std::size_t readEscapeAt(std::string_view text, std::size_t at, std::string& meaning) {
    return isMarkupCommand(text, at) ? 0 : readAnyEscape(text.substr(at), meaning);
}

} // namespace

Reading Reading::ofEscapes(std::string_view source) {
    Reading reading("escapes");
    reading.m_escaped = source;
    std::size_t done = 0;
    const auto beginPiece = [&] { reading.m_pieces.push_back({reading.m_text.size(), source.substr(done)}); };
    const auto copyUpTo = [&](std::size_t end) {
        reading.m_text += source.substr(done, end - done);
        done = end;
    };
    std::string meaning;
    for (std::size_t at = 0; (at = findRareByte(source, at, mayBeginEscape)) < source.size();
         meaning.clear()) {
        const char plain = jsonEscapeAt(source, at);
        const std::size_t length = plain != 0 ? 2 : readEscapeAt(source, at, meaning);
        if (length == 0) {
            ++at;
            continue;
        }
        if (reading.m_pieces.empty()) {
            reading.m_text.reserve(source.size() - at + longestMargin);
            done = marginStart(source, at);
            beginPiece();
        } else if (at - done > 2 * margin && marginEnd(source, done) < marginStart(source, at)) {
            copyUpTo(marginEnd(source, done));
            reading.m_text += pieceEnd;
            done = marginStart(source, at);
            beginPiece();
        } else if (done - offsetIn(source, reading.m_pieces.back().source) > longestPiece) {
            beginPiece();
        }
        copyUpTo(at);
        plain != 0 ? reading.m_text += plain : reading.m_text += meaning;
        done = at += length;
    }
    if (!reading.m_pieces.empty()) {
        copyUpTo(marginEnd(source, done));
    }
    return reading;
}

void Reading::add(std::string_view bytes, std::string_view source) {
    if (m_pieces.empty() || m_pieces.back().source.data() != source.data() ||
        m_pieces.back().source.size() != source.size()) {
        m_pieces.push_back({m_text.size(), source});
    }
    m_text.append(bytes).append(pieceEnd);
}

void Reading::addText(std::string_view bytes, std::string_view source) {
    for (std::size_t at = 0; (at = skipNoise(bytes, at)) < bytes.size(); ++at) {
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
