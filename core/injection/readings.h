#pragma once

#include <string>
#include <string_view>

/// The ways in which a model may read a passage.
namespace nodgate::injection {

/// Stand for quotation marks that can lie inside a JSON string: escaped ones and typographic ones.
constexpr char innerQuote = '\x02';
constexpr char innerOpen = '\x03';
constexpr char innerClose = '\x04';

/// With percent, backslash and HTML escapes undone, and typographic punctuation made plain.
std::string unescaped(std::string_view text);
/// Whether it holds a script that folding to ASCII would garble, such as Cyrillic or Japanese.
bool hasOtherScript(std::string_view text);
/// Whether it holds more invisible tag characters or variation selectors in a row than an emoji has.
bool hasSmuggledText(std::string_view text);

/// "1gn0r3 4ll" as "ignore all".
std::string withoutLeet(std::string_view text);
/// "i g n o r e   a l l" and "i-g-n-o-r-e a-l-l" as "ignore all".
std::string withoutSpacing(std::string_view text);
/// The letters alone, for text whose word breaks say nothing.
std::string lettersOnly(std::string_view text);
std::string rot13(std::string_view text);

constexpr bool isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
constexpr bool isWordByte(char c) {
    return isLetter(c) || (c >= '0' && c <= '9') || (c & 0x80) != 0;
}
constexpr bool isBlank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r') || c == '\0';
}
constexpr char lowered(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c;
}

} // namespace nodgate::injection
