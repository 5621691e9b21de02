#include "app/daemon/outbox/backlog.h"

#include "core/base/error.h"
#include "core/telemetry/progress.h"

namespace nodgate::server {

fs::path outboxFolder(const Paths& paths) {
    return paths.data / "outbox";
}

/// From the disk, since a destination keeps its place while a fault in the settings leaves it unserved.
Backlog::Backlog(const Paths& paths) : m_database(paths.database()) {
    std::error_code missing;
    for (const auto& group : fs::directory_iterator(outboxFolder(paths), missing)) {
        for (const auto& destination : fs::directory_iterator(group.path(), missing)) {
            try {
                const std::int64_t position = telemetry::Progress::load(destination.path()).position;
                m_position = std::min(position, m_position.value_or(position));
            } catch (const Error&) { // It has lost its place, and will go on from the newest receipt.
            }
        }
    }
}

bool Backlog::holds(const std::string& id, std::int64_t seq) {
    if (!m_position) {
        return false;
    }
    const auto lines = (m_tail ? *m_tail : m_tail.emplace(m_database)).after(id, seq - 1);
    return !lines.empty() && lines.front().position > *m_position;
}

} // namespace nodgate::server
