#pragma once

#include "app/daemon/changes.h"
#include "app/daemon/execution.h"

namespace nodgate::server {

/// One run through its life: workspace, start receipt, execution, last diff, seal.
class Run {
public:
    /// Gets the failure where the step did not happen.
    using Outcome = std::function<void(const std::optional<Error>& failure)>;

    /// A run that is still to be started.
    Run(Services& services, const std::string& id, Plan plan, std::string startedBy);
    /// A run from the database. One that the last daemon left unsealed is sealed as failed.
    Run(Services& services, Json record);

    const std::string& id() const { return m_journal.run(); }
    const Json& record() const { return m_record; }
    /// Whether it has a first receipt. Until then clients do not see it, and a failure leaves nothing.
    bool listed() const { return m_listed; }
    bool finished() const { return m_finished; }
    bool owns(pid_t process) const { return m_execution && m_execution->owns(process); }

    void start(Outcome started);
    void pause(const std::string& by, const Outcome& done);
    void resume(const std::string& by, const Outcome& done);
    void stop(const std::string& by, const std::string& summary = "Stopped");
    /// Brings `state` up to date with the approval queue.
    void refreshState();

    /// Throws where the agent is not running.
    Console& console();
    bool hasConsole() const { return m_execution && m_execution->running(); }
    ScreenSession& screen();
    /// Ends the screen worker of a finished run that nobody looks at.
    void releaseIdleScreen();

    void diff(const Changes::Compared& done);
    void whenFinished(loop::Callback callback);
    /// Calls back once, when there is more transcript or the run has finished.
    void whenMoreOutput(loop::Callback callback) { m_outputWaiters.push_back(std::move(callback)); }

private:
    fs::path directory() const { return m_services.paths.runs() / id(); }
    void recordStart();
    void launch();
    void agentStarted();
    void discard(const Error& failure);
    void end(int status, const std::optional<Error>& failure);
    void seal(Json record, const std::optional<Error>& diffFailure, const Diff& diff);
    void finish();
    void reportStart(const std::optional<Error>& failure);
    void wakeOutputWaiters();
    void requireRunning() const;

    Services& m_services;
    Json m_record;
    std::optional<Plan> m_plan;
    std::string m_startedBy;
    Journal m_journal;
    Changes m_changes;
    std::unique_ptr<Execution> m_execution;
    std::shared_ptr<ScreenSession> m_screen;

    bool m_listed = false;
    bool m_stopping = false;
    bool m_finished = false;
    std::optional<Error> m_startFailure;
    Outcome m_started;
    std::vector<loop::Callback> m_finishWaiters;
    std::vector<loop::Callback> m_outputWaiters;
    loop::Lifetime m_lifetime;
};

} // namespace nodgate::server
