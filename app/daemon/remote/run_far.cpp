// What a run learns from the machine that it is placed on.

#include "app/daemon/planning/identities.h"
#include "app/daemon/run/run.h"
#include "runtimes/remote/remote.h"

namespace nodgate::server {

Outpost::Reports Run::farReports() {
    const auto warn = [this](const std::string& sentence) {
        addWarning(m_record, m_journal.masker().mask(sentence));
        update(Json::object());
    };
    const auto placed = [this, warn](const provider::Machine& machine) {
        for (const std::string& sentence : runtime::Remote::settle(m_plan->options, machine)) {
            warn(sentence);
        }
        const bool dedicated = machine.isolation == provider::Machine::Isolation::Dedicated;
        const Json controls = m_plan->controls(*m_plan);
        update(Json::object({{"controls", controls}}));
        m_journal.add({.kind = "placed",
                       .summary = "Placed on " + m_plan->options.remote +
                                  (dedicated ? ", on a machine of its own" : ", in a sandbox"),
                       .by = "nodgate",
                       .detail = Json::object({{"remote", m_plan->options.remote},
                                               {"isolation", dedicated ? "dedicated" : "shared"},
                                               {"controls", controls}})});
        requireEnforceable(*m_plan, m_plan->policy);
    };
    return {.placed = placed,
            .mirrored = [this](Mirror* mirror) { m_workspaces.setMirror(mirror); },
            .warn = warn};
}

} // namespace nodgate::server
