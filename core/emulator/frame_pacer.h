#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

namespace nodgate::terminal {

/// Decides when changes become a frame: the first at once, so that typing echoes, and later ones in
/// batches.
class FramePacer {
public:
    using Time = std::chrono::steady_clock::time_point;

    /// An agent that never ends its synchronized output cannot freeze the picture for longer.
    static constexpr std::chrono::milliseconds longestHold{200};

    explicit FramePacer(std::chrono::milliseconds interval = std::chrono::milliseconds(16))
        : m_interval(interval) {}

    void changed(Time now) { m_changed = m_changed.value_or(now); }
    void sent(Time now) {
        m_changed.reset();
        m_earliest = now + m_interval;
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
    std::optional<Time> m_changed;
    Time m_earliest;
};

} // namespace nodgate::terminal
