#include "app/daemon/workflows/workflows.h"

#include "app/daemon/supervisor.h"
#include "core/base/digest.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::server {

void Workflows::adopt(const Json& record) {
    m_all.push_back(std::make_unique<Workflow>(m_supervisor, record["id"].str(), record));
}

Workflow& Workflows::add() {
    m_supervisor.requireOpen();
    return *m_all.emplace_back(std::make_unique<Workflow>(m_supervisor, randomHex(6)));
}

Workflow* Workflows::withId(const std::string& id) const {
    const auto found = std::ranges::find(m_all, id, &Workflow::id);
    return found != m_all.end() && (*found)->listed() ? found->get() : nullptr;
}

Workflow& Workflows::find(const std::string& wanted) const {
    const std::string id = toLower(trimmed(wanted));
    Workflow* found = withId(id);
    for (auto each = m_all.rbegin(); found == nullptr && each != m_all.rend(); ++each) {
        found = (*each)->listed() && (*each)->name() == wanted ? each->get() : nullptr;
    }
    if (found != nullptr) {
        return *found;
    }
    for (const auto& each : m_all) {
        if (each->listed() && !id.empty() && each->id().starts_with(id) &&
            std::exchange(found, each.get()) != nullptr) {
            throw refused("\"" + wanted + "\" matches several workflows", "Use more of one's id.");
        }
    }
    if (found == nullptr) {
        throw refused("there is no workflow \"" + wanted + "\"", "`nodgate workflow ls` lists them.");
    }
    return *found;
}

Json Workflows::records() const {
    Json list = Json::array();
    for (const auto& each : m_all) {
        if (each->listed()) {
            list.push(each->record());
        }
    }
    return list;
}

void Workflows::approvalsChanged() {
    for (const auto& each : m_all) {
        if (!each->finished()) {
            each->changed();
        }
    }
}

void Workflows::haltAll(const std::string& by, bool forGood, const loop::Callback& done) {
    const loop::Turns::Turn all(nullptr, [done](void*) { loop::post(done); });
    for (const auto& each : m_all) {
        forGood ? each->stop(by) : each->suspend(by);
        each->whenQuiet([all] {});
    }
}

} // namespace nodgate::server
