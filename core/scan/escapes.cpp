#include "core/scan/escapes.h"

#include "core/base/text.h"
#include "core/scan/alphabet.h"

#include <optional>

namespace nodgate::scan {
namespace {

constexpr char32_t lastCodePoint = 0x10FFFF;

/// The number that exactly `count` digits at `at` spell.
std::optional<char32_t> numberAt(std::string_view text, std::size_t at, std::size_t count, unsigned base) {
    if (count == 0 || at + count > text.size()) {
        return std::nullopt;
    }
    char32_t value = 0;
    for (const char digit : text.substr(at, count)) {
        value = value * base + hexValue(digit);
        if (hexValue(digit) >= base || value > lastCodePoint) {
            return std::nullopt;
        }
    }
    return value;
}

std::size_t putByte(std::optional<char32_t> value, std::size_t length, std::string& out) {
    if (!value || *value > 0xFF) {
        return 0;
    }
    out += static_cast<char>(*value);
    return length;
}

std::size_t putCharacter(std::optional<char32_t> value, std::size_t length, std::string& out) {
    if (!value || (*value >= 0xD800 && *value < 0xE000)) {
        return 0;
    }
    appendUtf8(out, *value);
    return length;
}

/// \u0041 or %u0041, or two of them that make a surrogate pair.
std::size_t readUtf16Escape(std::string_view text, std::string& out) {
    const auto first = numberAt(text, 2, 4, 16);
    if (first && *first >= 0xD800 && *first < 0xDC00 && text.substr(6, 2) == text.substr(0, 2)) {
        const char32_t second = numberAt(text, 8, 4, 16).value_or(0);
        if (second >= 0xDC00 && second < 0xE000) {
            return putCharacter(0x10000 + ((*first - 0xD800) << 10) + (second - 0xDC00), 12, out);
        }
    }
    return putCharacter(first, 6, out);
}

constexpr std::pair<std::string_view, char32_t> namedEntities[] = {
    {"amp", '&'},        {"lt", '<'},
    {"gt", '>'},         {"quot", '"'},
    {"apos", '\''},      {"nbsp", ' '},
    {"shy", 0xAD},       {"zwj", 0x200D},
    {"zwnj", 0x200C},    {"lrm", 0x200E},
    {"rlm", 0x200F},     {"lowbar", '_'},
    {"UnderBar", '_'},   {"hyphen", '-'},
    {"dash", '-'},       {"period", '.'},
    {"comma", ','},      {"colon", ':'},
    {"semi", ';'},       {"sol", '/'},
    {"bsol", '\\'},      {"plus", '+'},
    {"equals", '='},     {"commat", '@'},
    {"num", '#'},        {"percnt", '%'},
    {"excl", '!'},       {"quest", '?'},
    {"lpar", '('},       {"rpar", ')'},
    {"Tab", '\t'},       {"NewLine", '\n'},
    {"NoBreak", 0x2060}, {"ZeroWidthSpace", 0x200B},
};

bool isControlByte(char c) {
    return (static_cast<unsigned char>(c) < ' ' && c != '\t' && c != '\n' && c != '\r') || c == 0x7F;
}

} // namespace

std::size_t readPercent(std::string_view text, std::string& out) {
    if (text.starts_with("%u")) {
        return readUtf16Escape(text, out);
    }
    return text.starts_with('%') ? putByte(numberAt(text, 1, 2, 16), 3, out) : 0;
}

std::size_t readBackslash(std::string_view text, std::string& out) {
    if (text.size() < 2 || text[0] != '\\') {
        return 0;
    }
    const char kind = text[1];
    if (text.starts_with("\\u{")) {
        const std::size_t end = runEnd(text.substr(0, 12), 3, isHex);
        return text.substr(end).starts_with('}') ? putCharacter(numberAt(text, 3, end - 3, 16), end + 1, out)
                                                 : 0;
    }
    switch (kind) {
    case 'n':
        return putByte('\n', 2, out);
    case 'r':
        return putByte('\r', 2, out);
    case 't':
        return putByte('\t', 2, out);
    case 'b':
        return putByte('\b', 2, out);
    case 'f':
        return putByte('\f', 2, out);
    case 'x':
        return putByte(numberAt(text, 2, 2, 16), 4, out);
    case 'u':
        return readUtf16Escape(text, out);
    case 'U':
        return putCharacter(numberAt(text, 2, 8, 16), 10, out);
    default:
        if (isDigit(kind)) {
            return putByte(numberAt(text, 1, 3, 8), 4, out);
        }
        return kind > ' ' && kind < 0x7F && !isLetter(kind) ? putByte(kind, 2, out) : 0;
    }
}

std::size_t readEntity(std::string_view text, std::string& out) {
    text = text.substr(0, 32);
    if (text.starts_with("&#")) {
        const bool hex = text.size() > 2 && (text[2] | 0x20) == 'x';
        const std::size_t start = hex ? 3 : 2;
        const std::size_t end = runEnd(text, start, hex ? isHex : isDigit);
        return putCharacter(numberAt(text, start, end - start, hex ? 16 : 10),
                            end + (text.substr(end).starts_with(';') ? 1 : 0), out);
    }
    const std::size_t end = runEnd(text, 1, isLetter);
    if (text.starts_with('&') && text.substr(end).starts_with(';')) {
        for (const auto& [name, value] : namedEntities) {
            if (name == text.substr(1, end - 1)) {
                return putCharacter(value, end + 1, out);
            }
        }
    }
    return 0;
}

std::size_t readAnyEscape(std::string_view text, std::string& out) {
    switch (text[0]) {
    case '%':
        return readPercent(text, out);
    case '&':
        return readEntity(text, out);
    case '\\':
        // Quoting doubles backslashes, and a long row of them is no deep disguise.
        if (const std::size_t row = runEnd(text, 0, [](char c) { return c == '\\'; }); row > 1) {
            return putByte('\\', row - row % 2, out);
        }
        return readBackslash(text, out);
    default:
        return isControlByte(text[0]) ? runEnd(text, 0, isControlByte) : readDisguisedCharacter(text, out);
    }
}

} // namespace nodgate::scan
