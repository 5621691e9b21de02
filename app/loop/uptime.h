#pragma once

#include <cstdint>
#include <ctime>

namespace nodgate::loop {

/// For durations: it counts the time that the machine sleeps, and setting the clock does not move it.
inline std::int64_t uptimeMs() {
    timespec now{};
    ::clock_gettime(CLOCK_BOOTTIME, &now);
    return std::int64_t{now.tv_sec} * 1000 + now.tv_nsec / 1'000'000;
}

} // namespace nodgate::loop
