#pragma once

#include "core/policy/decide.h"
#include "core/proxy/commands/lineage.h"
#include "core/proxy/commands/outlets.h"

#include <list>
#include <map>
#include <set>

namespace nodgate::proxy {

/// What goes with one command that was let through.
struct Clearance {
    std::string name;               ///< For receipts, such as "request 12: git push".
    std::vector<std::string> rules; ///< Those whose question it has answered.
    std::vector<Outlet> outlets;
    std::vector<std::string> delegate; ///< From delegateOf().
};

/// What earlier answers still cover, so that nobody is asked twice: docs/command-gate.md.
/// Nothing here overrules a deny.
class Clearances {
public:
    /// For a command of an approved line, which has yet to start. One that `repeats` may start again
    /// for as long as that line's shell lives.
    void issuePass(const policy::AskedCommand& command, bool repeats, Clearance clearance);
    /// Uses up a pass for the lineage's first process, where one fits, and opens its clearance.
    const Clearance* redeem(const Lineage& lineage, const policy::Decision& decision);
    /// For a process and all that descends from it.
    void open(const Process& process, Clearance clearance);

    /// The nearest clearance of any kind, or null.
    const Clearance* above(const Lineage& lineage) const;
    /// One that has answered all that this decision asks, or null.
    const Clearance* covering(const Lineage& lineage, const policy::Decision& decision) const;
    const Clearance* covering(const Lineage& lineage, const policy::Decision& decision,
                              const HttpRequest& request) const;

    /// The processes whose requests may be covered.
    Json senders() const;
    bool hasSenders() const { return !m_senders.empty(); }
    bool awaitsSender() const;
    void forget(const Lineage& ended);

    /// The sentences of outlets that the user has seen and allowed.
    std::set<std::string> seen;

private:
    struct Pass {
        policy::AskedCommand command;
        bool repeats;
        Clearance clearance;
        std::int64_t issued;
        std::optional<Process> shell; ///< Set by its first use.
    };

    const Clearance* find(const Lineage& lineage, const auto& fits) const;

    std::list<Pass> m_passes;
    std::multimap<Process, Clearance> m_open;
    std::set<Process> m_senders;
};

} // namespace nodgate::proxy
