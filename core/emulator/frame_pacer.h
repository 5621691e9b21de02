#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

namespace nodgate::terminal {

/// Decides when changes become a frame: after a pause the first `burst` at once, so that typing echoes even
/// beside a spinner, and later ones in batches.
class FramePacer {
public:
    using Time = std::chrono::steady_clock::time_point;

    /// An agent that never ends its synchronized output cannot freeze the picture for longer.
    static constexpr std::chrono::milliseconds longestHold{200};

    explicit FramePacer(std::chrono::milliseconds interval = std::chrono::milliseconds(16), int burst = 3)
        : m_interval(interval), m_slack((burst - 1) * interval) {}

    void changed(Time now) { m_changed = m_changed.value_or(now); }
    void sent(Time now) {
        m_changed.reset();
        m_earliest = std::clamp(m_earliest, now - m_slack, now) + m_interval;
    }

    /// When the next frame is due; nothing while there is no change to send.
    std::optional<Time> due(bool synchronizing) const {
        if (!m_changed) {
            return std::nullopt;
        }
        return std::max(m_earliest, synchronizing ? *m_changed + longestHold : *m_changed);
    }

private:
    std::chrono::milliseconds m_interval;
    std::chrono::milliseconds m_slack;
    std::optional<Time> m_changed;
    Time m_earliest;
};

} // namespace nodgate::terminal
