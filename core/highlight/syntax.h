#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

/// Colours for the lines of a diff. Debian 12 has no highlighter for Qt 6, and the usual ones
/// backtrack, which an agent's text could exploit to freeze the window.
namespace nodgate::highlight {

enum class Token { Keyword, Text, Number, Comment, Name };

/// Bytes of a line. It never begins or ends within a character.
struct Range {
    std::size_t begin;
    std::size_t end;

    bool operator==(const Range&) const = default;
};

struct Span : Range {
    Token token;
};

/// A string or a comment.
struct Enclosure {
    std::string_view open;
    std::string_view close; ///< Empty for the end of the line.
    Token token;
    bool spansLines = false;
};

struct Language {
    std::vector<Enclosure> enclosures; ///< The first that fits is taken.
    std::set<std::string, std::less<>> keywords;
    bool ignoresCase = false;
};

/// Null for a file of no known language.
const Language* languageOf(std::string_view path);

/// What is open between two lines: 0 for nothing.
using State = std::uint8_t;
/// Reads one line and returns the state after it. `spans`, where given, come in order.
State readLine(const Language& language, std::string_view line, State state,
               std::vector<Span>* spans = nullptr);

inline bool isWordByte(unsigned char byte) {
    return byte >= 0x80 || byte == '_' || (byte >= '0' && byte <= '9') ||
           ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

} // namespace nodgate::highlight
