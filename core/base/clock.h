#pragma once

#include <cstdint>
#include <string>

namespace nodgate {

/// Milliseconds since 1970, UTC.
std::int64_t nowMs();
/// RFC 3339 in UTC with milliseconds: 2026-01-02T03:04:05.678Z.
std::string formatTime(std::int64_t ms);

} // namespace nodgate
