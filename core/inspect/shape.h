#pragma once

#include <string>
#include <string_view>

/// What a value looks like, whatever its format.
namespace nodgate::inspect {

/// Whether `text` reads like words or names rather than like random characters.
bool isWordy(std::string_view text);
/// Whether `text` has too few different characters to be a key, as padding and blank pixels have.
bool isMonotonous(std::string_view text);
bool hasDigit(std::string_view text);
/// `text` without what stands for a secret in documentation: "EXAMPLE", "your", "xxxxx" and the like.
std::string withoutStandIns(std::string_view text);
/// `text` without the placeholders that nodgate gives an agent for the user's secrets.
std::string withoutOwnPlaceholders(std::string_view text);

} // namespace nodgate::inspect
