#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// ASCII character classes that ignore the locale and cost one look-up.
namespace nodgate::scan {

constexpr bool isDigit(char c) {
    return c >= '0' && c <= '9';
}
constexpr bool isUpper(char c) {
    return c >= 'A' && c <= 'Z';
}
constexpr bool isLower(char c) {
    return c >= 'a' && c <= 'z';
}
constexpr bool isLetter(char c) {
    return isLower(static_cast<char>(c | 0x20));
}
constexpr bool isAlnum(char c) {
    return isLetter(c) || isDigit(c);
}

template <typename Value>
struct ByteTable {
    std::array<Value, 256> values{};

    template <typename Function>
    constexpr explicit ByteTable(Function valueOf) {
        for (std::size_t byte = 0; byte < values.size(); ++byte) {
            values[byte] = static_cast<Value>(valueOf(static_cast<char>(byte)));
        }
    }
    constexpr Value operator()(char c) const { return values[static_cast<unsigned char>(c)]; }
};

/// The value of a character that is no digit of its base.
constexpr std::uint8_t notADigit = 0xFF;

inline constexpr ByteTable<std::uint8_t> hexValue([](char c) {
    return isDigit(c) ? c - '0' : isLetter(c) && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : notADigit;
});
inline constexpr ByteTable<std::uint8_t> base32Value([](char c) {
    return isLetter(c) ? (c | 0x20) - 'a' : c >= '2' && c <= '7' ? c - '2' + 26 : notADigit;
});
inline constexpr ByteTable<std::uint8_t> base64Value([](char c) {
    if (isAlnum(c)) {
        return isUpper(c) ? c - 'A' : isLower(c) ? c - 'a' + 26 : c - '0' + 52;
    }
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : notADigit;
});

constexpr bool isHex(char c) {
    return hexValue(c) != notADigit;
}
constexpr bool isBase64(char c) {
    return base64Value(c) != notADigit;
}

/// Where the run of characters that pass `test` ends, going on from `at`.
template <typename Test>
constexpr std::size_t runEnd(std::string_view text, std::size_t at, const Test& test) {
    while (at < text.size() && test(text[at])) {
        ++at;
    }
    return at;
}

/// Where the run of characters that pass `test` and end before `at` begins.
template <typename Test>
constexpr std::size_t runStart(std::string_view text, std::size_t at, const Test& test) {
    while (at > 0 && test(text[at - 1])) {
        --at;
    }
    return at;
}

/// Visits each longest run of characters that pass `test`.
template <typename Test, typename Visit>
void forEachRun(std::string_view text, const Test& test, const Visit& visit) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (test(text[at])) {
            const std::size_t end = runEnd(text, at, test);
            visit(text.substr(at, end - at));
            at = end;
        }
    }
}

/// Where `part`, which lies within `text`, begins.
constexpr std::size_t offsetIn(std::string_view text, std::string_view part) {
    return static_cast<std::size_t>(part.data() - text.data());
}

} // namespace nodgate::scan
