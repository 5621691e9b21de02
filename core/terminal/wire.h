#pragma once

#include "core/base/error.h"

#include <cstdint>
#include <string>
#include <string_view>

/// The numbers and strings of which frames are made.
namespace nodgate::terminal::wire {

// An encoded line is UTF-8 with these control bytes between the characters.
constexpr char styleTag = 1;
constexpr char wideTag = 2;
constexpr char markTag = 3;
constexpr char wrapTag = 4;
constexpr char linkTag = 5;

Error malformed(const std::string& what);

/// Seven bits a byte, lowest first; the top bit says that more follow.
inline void putNumber(std::string& out, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        out += static_cast<char>(value | 0x80);
    }
    out += static_cast<char>(value);
}
/// The size, then the bytes.
void putBytes(std::string& out, std::string_view bytes);

/// Each of these consumes the front of `in`, and throws where it is cut short or out of range.
std::uint64_t takeNumber(std::string_view& in, std::uint64_t most);
int takeInt(std::string_view& in, int least, int most);
std::string_view takeBytes(std::string_view& in);

} // namespace nodgate::terminal::wire
