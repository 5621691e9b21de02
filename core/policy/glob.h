#pragma once

#include <string_view>

namespace nodgate::policy {

/// `*` stands for any text within a segment and `**` for any text at all. A whole segment `**` may
/// also stand for no segment: "/a/**" matches "/a", and "/a/**/b" matches "/a/b".
/// Takes time in proportion to the two lengths multiplied, at worst.
bool globMatches(std::string_view pattern, std::string_view path);
/// For names that have no segments: `*` stands for any text.
bool wildcardMatches(std::string_view pattern, std::string_view text);

} // namespace nodgate::policy
