#pragma once

#include "core/telemetry/entry.h"

namespace nodgate::telemetry {

constexpr const char* ocsfVersion = "1.8.0";

/// Every receipt is one event of the Open Cybersecurity Schema Framework.
Json ocsfEventOf(const Entry& entry);
/// One event a line.
std::string ocsfLines(const std::vector<Entry>& entries);

} // namespace nodgate::telemetry
