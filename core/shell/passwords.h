#pragma once

#include <string>
#include <string_view>

namespace nodgate::shell {

/// Masks what its place in a command shows to be a password, which no scanner could tell by its form.
/// It takes one plain word, and no path or address, so that a card still shows what would run.
std::string withoutPasswords(std::string_view text);

} // namespace nodgate::shell
