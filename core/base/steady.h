#pragma once

#include <chrono>
#include <cstdint>

namespace nodgate {

/// For intervals, which setting the clock must not change. It counts from years ago, so 0 can mean "never".
inline std::int64_t steadyMs() {
    const auto since = std::chrono::steady_clock::now().time_since_epoch() + std::chrono::years(10);
    return std::chrono::duration_cast<std::chrono::milliseconds>(since).count();
}

} // namespace nodgate
