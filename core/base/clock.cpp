#include "core/base/clock.h"

#include <chrono>
#include <ctime>
#include <utility>

namespace nodgate {

std::int64_t nowMs() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

std::string formatTime(std::int64_t ms) {
    // Thousands of receipts share a second.
    thread_local std::time_t seconds = 0;
    thread_local std::string text;
    if (std::exchange(seconds, ms / 1000) != ms / 1000 || text.empty()) {
        std::tm parts{};
        ::gmtime_r(&seconds, &parts);
        text.resize(32);
        text.resize(std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%S.", &parts));
    }
    return text + std::to_string(1000 + ms % 1000).substr(1) + "Z";
}

} // namespace nodgate
