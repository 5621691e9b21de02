#pragma once

#include "app/daemon/workflows/workflow.h"

namespace nodgate::server {

/// Every workflow.
class Workflows {
public:
    explicit Workflows(Supervisor& supervisor) : m_supervisor(supervisor) {}

    /// Whether a record of the database is a workflow's, and no run's.
    static bool owns(const Json& record) { return record["kind"].str() == "workflow"; }
    /// Takes one from the database, once the supervisor has its runs.
    void adopt(const Json& record);
    /// A new workflow, for the caller to start.
    Workflow& add();
    /// By id, by name (the newest), or by a prefix of one id. Throws where none or several match.
    Workflow& find(const std::string& wanted) const;
    /// Null where there is none.
    Workflow* withId(const std::string& id) const;
    Json records() const;
    /// A run of theirs may have begun or ceased to wait.
    void approvalsChanged();
    /// With `forGood` they end, and else the next daemon may go on with them.
    void haltAll(const std::string& by, bool forGood, const loop::Callback& done);

private:
    Supervisor& m_supervisor;
    /// A removed one stays, unlisted, so a reference to one is good for as long as the daemon lives.
    std::vector<std::unique_ptr<Workflow>> m_all;
};

} // namespace nodgate::server
