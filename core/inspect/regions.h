#pragma once

#include <string_view>
#include <vector>

/// The parts of a text that are worth a costly search, in order and apart.
namespace nodgate::inspect {

std::vector<std::string_view> tokenRegions(std::string_view text);
std::vector<std::string_view> accountRegions(std::string_view text);

} // namespace nodgate::inspect
