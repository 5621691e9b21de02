#include "app/daemon/clock_watch.h"

#include "app/loop/uptime.h"
#include "core/base/clock.h"

#include <cstdlib>
#include <utility>

namespace nodgate::server {
namespace {

constexpr std::int64_t smallestClockStepMs = 1000;

/// The clocks are read anew where the thread was put aside between them.
std::int64_t bootTimeMs() {
    for (;;) {
        const std::int64_t before = loop::uptimeMs();
        const std::int64_t now = nowMs();
        if (loop::uptimeMs() - before <= 1) {
            return now - before;
        }
    }
}

} // namespace

ClockWatch::ClockWatch(std::function<void(std::int64_t)> stepped)
    : m_stepped(std::move(stepped)), m_bootMs(bootTimeMs()) {}

std::int64_t ClockWatch::look() {
    if (const std::int64_t step = bootTimeMs() - m_bootMs; std::abs(step) >= smallestClockStepMs) {
        m_bootMs += step;
        m_stepped(step);
    }
    return nowMs();
}

} // namespace nodgate::server
