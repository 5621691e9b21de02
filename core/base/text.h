#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nodgate {

struct CodePoint {
    char32_t value;
    std::size_t length; ///< In bytes; 1 where the text is not valid.
    bool valid;
};

/// Reads the first character of `text`, which must not be empty.
CodePoint decodeUtf8(std::string_view text);
void appendUtf8(std::string& out, char32_t value);
/// How many bytes at the end of `text` begin a character that is not complete yet.
std::size_t incompleteUtf8Tail(std::string_view text);

enum class Layout { OneLine, KeepLines };

/// Untrusted text made safe to show: control, bidi and invisible characters become <U+XXXX>, and
/// bytes that are not UTF-8 become <0xXX>. KeepLines leaves line feeds and tabs alone.
std::string revealed(std::string_view text, Layout layout = Layout::OneLine);
/// At most `limit` bytes of `text`, cut between characters, with "…" where something was cut.
std::string elided(std::string_view text, std::size_t limit);

std::string toLower(std::string_view text);
std::string toUpper(std::string_view text);
bool equalsIgnoringCase(std::string_view left, std::string_view right);
std::string_view trimmed(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
/// As one word of a POSIX shell, in which nothing is expanded.
std::string shellQuoted(std::string_view text);
std::string toHex(std::string_view bytes);
/// A whole decimal number and nothing else.
std::optional<std::int64_t> parseInteger(std::string_view text);

/// A file as people save it, read like a clean one: UTF-8 with no byte-order mark and with LF
/// line ends. UTF-16 with a byte-order mark is converted.
std::string cleanText(std::string_view bytes);

} // namespace nodgate
