#pragma once

#include <cstdint>
#include <string>

/// Sizes and ages as people write them. A parser throws a bad-input Error.
namespace nodgate::storage {

/// "500MB", "1.5 GiB": bytes, of a megabyte at least.
std::int64_t parseSize(std::string_view text);
/// "12h", "30d", "2 weeks", "0": milliseconds.
std::int64_t parseAge(std::string_view text);

std::string formatSize(std::int64_t bytes);
std::string formatAge(std::int64_t ms);

} // namespace nodgate::storage
