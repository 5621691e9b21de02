#pragma once

#include "app/daemon/clock_watch.h"
#include "app/daemon/post/post.h"
#include "app/daemon/run/run.h"
#include "app/daemon/storage/housekeeper.h"
#include "app/daemon/workflows/workflows.h"

namespace nodgate::server {

/// Owns the evidence, the approval queue, and every run and workflow.
class Supervisor {
public:
    Supervisor(Paths paths, Observer& observer);
    ~Supervisor();

    Services& services() { return m_services; }
    Housekeeper& housekeeper() { return m_housekeeper; }
    Workflows& workflows() { return m_workflows; }

    /// Throws once the daemon is stopping.
    void requireOpen() const;
    /// A new run, for the caller to start. Without `id` it gets a random one.
    Run& add(const std::string& id = {});
    /// By id, by name, or by a prefix of one id. Throws where none or several match.
    Run& find(const std::string& wanted);
    /// Null where there is none. Unlike find(), it also gives one that is not listed.
    Run* withId(const std::string& id) const;
    Json records() const;
    const std::vector<std::unique_ptr<Run>>& runs() const { return m_runs; }
    void stopIfLive(const std::string& id, const std::string& by);
    /// Calls back with the records of the runs that it stopped, once each is sealed.
    void stopAll(const std::string& by, const std::function<void(const Json&)>& done);
    /// How often that was called, for a start that has no run yet.
    int stopsOfAll() const { return m_stopsOfAll; }
    /// Stops every run, and lets no new one start.
    void shutDown(const std::string& by, const loop::Callback& done);
    bool isAgentProcess(pid_t process) const;

private:
    void approvalsChanged();
    void grantsChanged();
    void saveGrants();
    void clockStepped(std::int64_t stepMs);

    Paths m_paths;
    receipts::Keyring m_keys;
    store::Store m_store;
    receipts::Ledger m_ledger;
    grants::Book m_grants;
    supervisor::ApprovalQueue m_approvals;
    trust::Scores m_scores{m_paths.data / "removed-runs.jsonl"};
    SpareGit m_git;
    Services m_services;
    loop::Timer m_approvalsChanged;
    loop::Timer m_expiry;
    loop::Timer m_grantsChanged{[this] { grantsChanged(); }};
    loop::Timer m_grantsExpire{[this] { grantsChanged(); }};
    loop::Timer m_grantsUnsaved{[this] { saveGrants(); }};
    ClockWatch m_clock{[this](std::int64_t stepMs) { clockStepped(stepMs); }};
    Post m_post{*this};
    bool m_shuttingDown = false;
    std::vector<std::unique_ptr<Run>> m_runs;
    Workflows m_workflows{*this};
    Housekeeper m_housekeeper{*this};
    int m_stopsOfAll = 0;
};

} // namespace nodgate::server
