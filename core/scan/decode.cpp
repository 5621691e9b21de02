#include "core/scan/decode.h"

#include "core/scan/alphabet.h"
#include "core/scan/blocks.h"
#include "core/scan/escapes.h"

namespace nodgate::scan {
namespace {

template <unsigned Bits>
std::size_t decodeDigits(std::string_view text, const ByteTable<std::uint8_t>& valueOf, char* out) {
    char* next = out;
    unsigned held = 0;
    unsigned count = 0;
    // Eight digits make whole bytes, and most text has nothing else between its digits.
    for (; text.size() >= 8; text.remove_prefix(8)) {
        std::uint64_t group = 0;
        unsigned seen = 0;
#pragma GCC unroll 8
        for (const char c : text.substr(0, 8)) {
            group = group << Bits | valueOf(c);
            seen |= valueOf(c);
        }
        if (seen == notADigit) {
            break;
        }
        group = __builtin_bswap64(group << (64 - 8 * Bits));
        std::memcpy(next, &group, Bits);
        next += Bits;
    }
    for (const char c : text) {
        if (const unsigned value = valueOf(c); value != notADigit) {
            held = held << Bits | value;
            count += Bits;
            if (count >= 8) {
                count -= 8;
                *next++ = static_cast<char>(held >> count);
            }
        }
    }
    return ((next - out) * 8 + count) / Bits;
}

template <unsigned Bits>
std::string decodeDigits(std::string_view text, const ByteTable<std::uint8_t>& valueOf) {
    std::string out(text.size() * Bits / 8, '\0');
    out.resize(decodeDigits<Bits>(text, valueOf, out.data()) * Bits / 8);
    return out;
}

template <typename Begins, typename Read>
std::string decodeEscapes(std::string_view text, Begins begins, Read read) {
    std::string out;
    out.reserve(text.size());
    while (!text.empty()) {
        std::size_t length = findByte(text, 0, begins);
        if (length > 0) {
            out += text.substr(0, length);
        } else if (length = read(text, out); length == 0) {
            out += text[length++];
        }
        text.remove_prefix(length);
    }
    return out;
}

std::size_t readQuotedPrintable(std::string_view text, std::string& out) {
    if (text.size() >= 3 && isHex(text[1]) && isHex(text[2])) {
        out += static_cast<char>(hexValue(text[1]) << 4 | hexValue(text[2]));
        return 3;
    }
    return text.starts_with("=\r\n") ? 3 : text.starts_with("=\n") ? 2 : 0;
}

std::size_t readHexPrefix(std::string_view text, std::string&) {
    return text.starts_with("0x") || text.starts_with("0X") ? 2 : 0;
}

template <char Wanted>
constexpr auto isCharacter = [](auto c) { return c == Wanted; };

} // namespace

std::string decodeBase64(std::string_view text) {
    return decodeDigits<6>(text, base64Value);
}

std::string decodeBase32(std::string_view text) {
    return decodeDigits<5>(text, base32Value);
}

std::size_t decodeBase64(std::string_view text, char* out) {
    return decodeDigits<6>(text, base64Value, out);
}

std::size_t decodeBase32(std::string_view text, char* out) {
    return decodeDigits<5>(text, base32Value, out);
}

std::string decodeHex(std::string_view text) {
    if (!holdsByte(text, [](auto c) { return (c | 0x20) == 'x'; })) {
        return decodeDigits<4>(text, hexValue);
    }
    return decodeDigits<4>(decodeEscapes(text, isCharacter<'0'>, readHexPrefix), hexValue);
}

std::string decodePercent(std::string_view text) {
    return decodeEscapes(text, isCharacter<'%'>, readPercent);
}

std::string decodeBackslashes(std::string_view text) {
    return decodeEscapes(text, isCharacter<'\\'>, readBackslash);
}

std::string decodeEntities(std::string_view text) {
    return decodeEscapes(text, isCharacter<'&'>, readEntity);
}

std::string decodeQuotedPrintable(std::string_view text) {
    return decodeEscapes(text, isCharacter<'='>, readQuotedPrintable);
}

std::string foldUnicode(std::string_view text) {
    return decodeEscapes(
        text, [](auto c) { return c < 0; }, readDisguisedCharacter);
}

} // namespace nodgate::scan
