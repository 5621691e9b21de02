#pragma once

#include <set>
#include <string>
#include <vector>

namespace nodgate::drafting {

/// A folder with more entries than this becomes one pattern.
constexpr std::size_t mostExactEntries = 32;

/// Patterns for `paths`, which hold no wildcard. No folder that leads to one of `refused` is generalised.
std::vector<std::string> patternsFor(const std::set<std::string>& paths,
                                     const std::set<std::string>& refused);

} // namespace nodgate::drafting
