#pragma once

#include <string>
#include <string_view>

/// Lenient decoders: they read whatever a willing receiver could, and never fail.
namespace nodgate::scan {

/// The standard and URL-safe alphabets. Every other character is skipped.
std::string decodeBase64(std::string_view text);
/// RFC 4648 in either letter case. Every other character is skipped.
std::string decodeBase32(std::string_view text);
/// The same into `out`, which is as long as `text`. They return how many digits there were.
std::size_t decodeBase64(std::string_view text, char* out);
std::size_t decodeBase32(std::string_view text, char* out);
/// Pairs of digits. Separators and the prefixes 0x and \x are skipped.
std::string decodeHex(std::string_view text);

// These leave alone whatever is not an escape.

/// %41 and %u0041. A plus sign stays.
std::string decodePercent(std::string_view text);
/// The backslash escapes of JSON, JavaScript and C: \n, \/, \u0041, \u{41}, \x41, \101.
std::string decodeBackslashes(std::string_view text);
/// &#65;, &#x41; and the named entities for ASCII and for invisible characters.
std::string decodeEntities(std::string_view text);
/// =41 and soft line breaks.
std::string decodeQuotedPrintable(std::string_view text);

/// Text as a reader takes it: compatibility forms (NFKC), look-alike letters and tag characters
/// become ASCII; invisible characters and combining marks go. Letter case and ASCII stay as they are.
std::string foldUnicode(std::string_view text);

} // namespace nodgate::scan
