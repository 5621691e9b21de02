#pragma once

#include "core/scan/classified.h"

#include <string_view>
#include <vector>

/// The parts of a text that are worth a costly search, in order and apart.
namespace nodgate::inspect {

std::vector<std::string_view> tokenRegions(const scan::ClassifiedText& classified);
std::vector<std::string_view> accountRegions(const scan::ClassifiedText& classified);

/// Whether 24 letters and digits stand before a dot, as in every match of a `slow` pattern in secrets.yaml.
bool holdsLongWordAndDot(const scan::ClassifiedText& classified);

} // namespace nodgate::inspect
