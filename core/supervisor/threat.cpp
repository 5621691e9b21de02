#include "core/supervisor/threat.h"

#include "core/base/text.h"

#include <array>

namespace nodgate::supervisor {
namespace {

int pointsFor(const Finding& finding) {
    // Nothing but a search for credentials touches a canary. What could not be read proves nothing.
    if (finding.kind == "canary" || finding.kind == "unscannable") {
        return finding.kind == "canary" ? 100 : 0;
    }
    constexpr std::array bySeverity{0, 2, 5, 10};
    return bySeverity.at(static_cast<std::size_t>(finding.severity));
}

} // namespace

std::string_view threatName(ThreatLevel level) {
    constexpr std::array names{"normal", "warn", "narrow", "pause"};
    return names.at(static_cast<std::size_t>(level));
}

bool Threat::add(const Finding& finding, std::string_view host) {
    int points = pointsFor(finding);
    if (points > 0 && !m_counted.insert(join({finding.kind, finding.id, std::string(host)}, " ")).second) {
        points = finding.severity >= Severity::High ? 1 : 0;
    }
    m_score += points;
    return points > 0;
}

ThreatLevel Threat::level(std::optional<int> narrowAt, std::optional<int> pauseAt) const {
    if (m_score == 0) {
        return ThreatLevel::Normal;
    }
    if (pauseAt && m_score >= *pauseAt) {
        return ThreatLevel::Pause;
    }
    return narrowAt && m_score >= *narrowAt ? ThreatLevel::Narrow : ThreatLevel::Warn;
}

} // namespace nodgate::supervisor
