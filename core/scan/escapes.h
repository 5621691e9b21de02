#pragma once

#include <string>
#include <string_view>

/// Each of these reads the one escape that `text` begins with, appends what it stands for, and
/// returns its length. Where there is none, it appends nothing and returns 0.
namespace nodgate::scan {

std::size_t readPercent(std::string_view text, std::string& out);
std::size_t readBackslash(std::string_view text, std::string& out);
std::size_t readEntity(std::string_view text, std::string& out);
/// A character that foldUnicode() changes.
std::size_t readDisguisedCharacter(std::string_view text, std::string& out);
/// Any of the above, or control characters, which stand for nothing: that also reads UTF-16.
std::size_t readAnyEscape(std::string_view text, std::string& out);

} // namespace nodgate::scan
