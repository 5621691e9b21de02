#pragma once

#include "app/daemon/planning/plan.h"
#include "app/daemon/storage/log_keeper.h"
#include "app/daemon/workspaces/workspaces.h"
#include "app/loop/turns.h"
#include "core/storage/meter.h"
#include "core/storage/settings.h"

namespace nodgate::server {

class Supervisor;

/// Applies storage.yaml: docs/storage.md. Without that file, none of its timers runs.
class Housekeeper {
public:
    using Answer = std::function<void(const Failure&, const Json&)>;

    explicit Housekeeper(Supervisor& supervisor);

    /// Reads the settings again. Where they are bad it throws, prunes no more, and keeps the quotas.
    const storage::Settings& reload();
    /// Gives the plan its credentials, unless the total quota lets no further run start.
    void admit(Plan plan, const std::function<void(const Failure&, Plan&)>& done);
    void runChanged(const Json& run);

    /// The results of storage.status and storage.prune.
    void report(const Answer& done);
    void prune(const storage::Ages& ages, bool dryRun, const Answer& done);
    /// Runs `work` off the daemon's thread, once earlier such work is done.
    void measure(std::function<Json(storage::Meter&)> work, Answer done);

private:
    /// Calls back at once where there is no total quota.
    void requireRoom(const Outcome& done);
    Json::Array allRecords() const;
    void watchRuns();
    void holdToQuota(const std::string& id, std::int64_t bytes);
    void sweep();
    void compactIfIdle(const Json& pruned, const Answer& done);

    Supervisor& m_supervisor;
    storage::Settings m_settings;
    std::shared_ptr<storage::Meter> m_meter;
    loop::Turns m_measuring;
    loop::Turns m_pruning;
    bool m_watching = false;
    /// What each run that was paused for its size may grow to once it is resumed.
    std::map<std::string, std::int64_t> m_grace;
    loop::Timer m_watch{[this] { watchRuns(); }};
    loop::Timer m_sweep{[this] { sweep(); }};
    LogKeeper m_log;
    loop::Lifetime m_lifetime;
};

} // namespace nodgate::server
