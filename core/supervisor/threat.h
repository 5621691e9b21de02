#pragma once

#include "core/model/finding.h"

#include <set>

namespace nodgate::supervisor {

/// Each level includes those before it.
enum class ThreatLevel { Normal, Warn, Narrow, Pause };

std::string_view threatName(ThreatLevel level);

/// Adds up a run's findings. The score never falls by itself: an agent could otherwise wait it out.
class Threat {
public:
    explicit Threat(std::int64_t score = 0) : m_score(score) {}

    /// A finding counts in full once for each host. A retry of a grave one adds a point, so that a
    /// client that retries is not punished and an agent that persists is. Returns whether the score rose.
    bool add(const Finding& finding, std::string_view host);
    std::int64_t score() const { return m_score; }
    /// An absent threshold is never reached.
    ThreatLevel level(std::optional<int> narrowAt, std::optional<int> pauseAt) const;

private:
    std::int64_t m_score;
    std::set<std::string> m_counted;
};

} // namespace nodgate::supervisor
