#pragma once

#include "app/loop/loop.h"

#include <algorithm>

namespace nodgate::server {

/// Says when to try again a seal that could not be stored: soon at first, and then less often.
class ResealTimer {
public:
    explicit ResealTimer(loop::Callback due) : m_timer(std::move(due)) {}

    void failed() {
        constexpr std::int64_t firstResealMs = 500;
        constexpr std::int64_t slowestResealMs = 15'000;
        m_delayMs = std::clamp(2 * m_delayMs, firstResealMs, slowestResealMs);
        m_timer.start(m_delayMs);
    }
    void succeeded() { m_delayMs = 0; }

private:
    std::int64_t m_delayMs = 0;
    loop::Timer m_timer;
};

} // namespace nodgate::server
