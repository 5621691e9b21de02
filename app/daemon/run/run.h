#pragma once

#include "app/daemon/run/execution.h"
#include "app/daemon/run/reseal_timer.h"
#include "app/daemon/workspaces/checkpoints.h"
#include "app/loop/turns.h"

namespace nodgate::server {

/// One run through its life: workspace, start receipt, execution, last diff, seal. A sealed run may
/// be resumed, rewound or landed, and is then sealed again.
class Run {
public:
    /// A run that is still to be started.
    Run(Services& services, const std::string& id);
    /// A run from the database. One that the last daemon left unsealed is sealed now.
    Run(Services& services, const std::string& id, Json record);

    const std::string& id() const { return m_journal.run(); }
    const Json& record() const { return m_record; }
    /// Whether it has evidence. Until then clients do not see it, and a failure leaves nothing.
    bool listed() const { return m_listed; }
    bool finished() const { return m_finished; }
    bool owns(const std::vector<pid_t>& ancestors) const {
        return m_execution && m_execution->owns(ancestors);
    }
    /// Throws unless the agent's files are still there.
    void requireFiles() const;

    const RunFolder& folder() const { return m_folder; }
    Workspaces& workspaces() { return m_workspaces; }
    Checkpoints& checkpoints() { return m_checkpoints; }
    Journal& journal() { return m_journal; }
    /// Whatever reads or changes the workspace as a whole takes its turn.
    loop::Turns& turns() { return m_turns; }
    /// Throws where the agent is not running.
    Execution& execution();
    /// From before the agent starts; else null.
    GateSession* gate() { return m_execution && m_execution->hasGate() ? &m_execution->gate() : nullptr; }
    bool running() const { return m_execution && m_execution->running(); }

    void start(Plan plan, const std::string& by, Outcome started);
    /// Starts a finished run's agent again, in the files that it left.
    void restart(Plan plan, const std::string& by, Outcome started);
    void pause(const std::string& by, const std::string& summary, const Outcome& done);
    void resume(const std::string& by, const Outcome& done);
    /// Keeps the agent still, whatever is paused or resumed meanwhile.
    void setFrozen(bool frozen);
    /// Takes the secrets of a run that an earlier daemon started from a client's environment.
    void recallSecrets(const runtime::Environment& environment);
    void stop(const std::string& by, const std::string& summary = "Stopped");
    /// Tries again where a finished run's seal could not be stored, as on a full disk. Call it in a turn.
    void sealIfDue(const loop::Callback& done);
    /// Deletes a finished run's folder and evidence.
    void remove(const Outcome& done);
    /// Brings `state` up to date with the approval queue.
    void refreshState();
    /// Sets members of the record, and tells clients.
    void update(const Json& members);

    /// Stores `intent`, and only then does `action`. A finished run is reopened for it and sealed
    /// again. Call it in a turn.
    void amend(const Event& intent, const std::function<void(const Outcome&)>& action, const Outcome& done);

    ScreenSession& screen();
    /// Ends the screen worker of a finished run that nobody looks at.
    void releaseIdleScreen();

    /// A finished run gives what was sealed. `only` names one of several repositories.
    void diff(const std::string& only, const Workspaces::Compared& done);
    void whenFinished(loop::Callback callback);
    /// Calls back once, when there is more transcript or the run has finished.
    void whenMoreOutput(loop::Callback callback) { m_outputWaiters.push_back(std::move(callback)); }

private:
    void adopt(Plan plan, Outcome started);
    /// Signs for the plan, once nothing more is added to it.
    Json authorise(Plan& plan) const;
    /// Goes on to recordStart(), now or once the git worker has answered.
    void makeWorkspaces(const std::string& by);
    void recordStart(const std::string& by, const Workspaces::Replies& prepared);
    Event startEvent(const std::string& by);
    void launch();
    Outpost::Reports farReports();
    void agentStarted();
    void discard(const Error& failure);
    void reportStart(const Failure& failure);
    void checkpointNow();

    void end(int status, const Failure& failure);
    void conclude(const Json& lastMembers);
    std::string wayOn() const;
    void snapshotAndSeal(const Json& last, const loop::Callback& sealed);
    void compareAndSeal(const Json& record, const std::string& tree, const loop::Callback& done);
    void seal(Json record, const Failure& diffFailure, const Diff& diff, const loop::Callback& done);
    Diff sealedDiff() const;
    void finish();
    void requireRunning() const;
    void wakeOutputWaiters();
    bool knowsSecrets() const { return m_secretsKnown || m_record["secrets"].items().empty(); }

    Services& m_services;
    Json m_record;
    std::optional<Plan> m_plan;
    Json m_delegation; ///< Until the start receipt has it.
    RunFolder m_folder;
    Journal m_journal;
    Workspaces m_workspaces;
    Checkpoints m_checkpoints;
    loop::Turns m_turns;
    std::unique_ptr<Execution> m_execution;
    std::shared_ptr<ScreenSession> m_screen;

    bool m_listed = false;
    bool m_secretsKnown = false;
    bool m_paused = false; ///< By a person or the threat level.
    bool m_frozen = false; ///< While its files are replaced.
    bool m_stopping = false;
    bool m_finished = false;
    std::string m_interruption; ///< Why nodgate had to stop it.
    std::int64_t m_zeroMs = 0;  ///< The uptime at which its transcript's time is 0.
    Json m_warningsToSeal;      ///< Its warnings from before a seal that is not stored yet; else null.
    ResealTimer m_reseal{
        [this] { m_turns.take([this](const loop::Turns::Turn& turn) { sealIfDue([turn] {}); }); }};
    Failure m_startFailure;
    Outcome m_started;
    std::vector<loop::Callback> m_finishWaiters;
    std::vector<loop::Callback> m_outputWaiters;
    loop::Lifetime m_lifetime;
};

/// Adds a sentence to a record's warnings, unless it is there already.
void addWarning(Json& record, const std::string& sentence);
/// A task or a command may hold a credential that no policy names, and evidence is made to be shared.
Json withoutCredentials(const Json& value);

} // namespace nodgate::server
