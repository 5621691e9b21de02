#pragma once

#include "app/daemon/run/journal.h"
#include "app/daemon/run/reseal_timer.h"
#include "app/daemon/workflows/workflow_plan.h"
#include "app/loop/turns.h"
#include "core/workflow/progress.h"

namespace nodgate::server {

class Step;
class Supervisor;

/// One workflow through its life. It changes only by its receipts, each once it is on disk. It starts
/// runs only while it has a plan, which a client's environment gives it and no daemon stores.
class Workflow {
public:
    /// A workflow that is still to be started.
    Workflow(Supervisor& supervisor, const std::string& id);
    /// A workflow from the database. One that the last daemon left unsealed goes on as far as it can.
    Workflow(Supervisor& supervisor, const std::string& id, Json record);

    const std::string& id() const { return m_journal.run(); }
    const std::string& name() const;
    Json record() const;
    /// Whether it has evidence. Until then clients do not see it, and a failure leaves nothing.
    bool listed() const { return m_listed; }
    bool finished() const { return m_finished; }
    const RunFolder& folder() const { return m_folder; }
    workflow::ArtifactStore artifacts() const {
        return workflow::ArtifactStore(m_folder.path() / "artifacts");
    }
    /// Whatever seals, reopens, exports or removes it takes its turn.
    loop::Turns& turns() { return m_turns; }

    /// `plan` has passed its check. `params` are those of workflow.start.
    void start(const std::shared_ptr<WorkflowPlan>& plan, const Json& params, const std::string& by,
               const Outcome& started);
    /// `params` are those of workflow.resume.
    void resume(const Json& params, const std::string& by, const Outcome& done);
    void stop(const std::string& by);
    /// The daemon is ending: the runs stop, and the rest is left to the next daemon.
    void suspend(const std::string& by);
    /// Deletes a finished workflow's evidence and artifacts, and leaves its runs. Call it in a turn.
    void remove(const Outcome& done);
    /// Calls back once it has ended, or cannot go on without a client.
    void whenSettled(loop::Callback callback);
    /// Calls back once it has ended, or after suspend() has nothing under way.
    void whenQuiet(loop::Callback callback);
    /// Tells clients of its record, soon.
    void changed();

    // For its steps.
    Supervisor& supervisor() const { return m_supervisor; }
    const workflow::Definition& definition() const { return m_source->definition; }
    const workflow::Progress& progress() const { return m_progress; }
    /// Null while the workflow is interrupted.
    const std::shared_ptr<WorkflowPlan>& plan() const { return m_plan; }
    /// Adds a receipt, and applies it once it is stored. Where it cannot be, the workflow is interrupted.
    void note(Event event, const Outcome& done = {});
    /// The step of this node has done all that it will.
    void release(std::size_t node);

private:
    /// How it has ended, until its seal is stored.
    struct Ending {
        std::string state;
        std::string error;
        std::int64_t timeMs = 0;
        bool noted = false; ///< Its `end` receipt is stored.
    };

    void open(const WorkflowPlan::Files& files, const Json& params, const std::string& by,
              const Outcome& done);
    void load();
    void goOn(const std::shared_ptr<WorkflowPlan>& plan, const Json& params, const std::string& by,
              const Outcome& done);
    void advance();
    void launch(std::size_t node, std::shared_ptr<Step> step);
    bool complete() const;
    bool interrupted() const;
    void conclude();
    /// Stores the ending and the seal. What fails, as on a full disk, is tried again later. Call it in a
    /// turn.
    void seal(const loop::Callback& done);
    void sealTried(const std::string& failure);
    void sealIfDue();
    Json endedRecord() const;

    Supervisor& m_supervisor;
    RunFolder m_folder;
    Journal m_journal;
    loop::Turns m_turns;
    loop::Timer m_announce;
    std::shared_ptr<const WorkflowSource> m_source;
    std::shared_ptr<WorkflowPlan> m_plan;
    workflow::Progress m_progress; ///< Empty for a sealed one from the database.
    Json m_stored;                 ///< The record that was last sealed or found.
    std::map<std::size_t, std::shared_ptr<Step>> m_steps;

    bool m_listed = false;
    bool m_finished = false;
    bool m_concluding = false;
    std::string m_stoppedBy;
    std::string m_suspendedBy;
    Failure m_problem; ///< What keeps it from going on.
    std::optional<Ending> m_ending;
    ResealTimer m_reseal{[this] { sealIfDue(); }};
    std::vector<loop::Callback> m_settleWaiters;
    std::vector<loop::Callback> m_quietWaiters;
    loop::Lifetime m_lifetime;
};

/// Holds each workflow's folder, by its id.
fs::path workflowsFolder(const Paths& paths);
/// The first receipt's detail, less the time. `params` are those of workflow.start.
Json describeStart(const WorkflowSource& source, const WorkflowPlan::Files& files, const Json& params);
/// The record of an unsealed workflow, as docs/protocol.md describes it.
Json workflowRecord(const std::string& id, const workflow::Progress& progress, const char* state,
                    const std::set<std::size_t>& asking = {});

} // namespace nodgate::server
