#pragma once

#include "app/daemon/workflows/workflow.h"

namespace nodgate::server {

/// One attempt at one node of a workflow, from its inputs to its last receipt. Whatever happens, it
/// ends by releasing itself from its workflow, and only once none of its callbacks is still to come.
class Step {
public:
    struct Halt {
        std::string by;
        bool forGood = false; ///< Else the daemon is ending, and the next may go on.
    };
    /// How it went. With no `error` it has succeeded.
    struct Ending {
        Failure error;
        workflow::State otherwise = workflow::State::Failed; ///< Pending where it is to be tried again.
        Json detail = Json::object();
    };

    Step(Workflow& workflow, std::size_t index) : m_workflow(workflow), m_index(index) {}
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    virtual ~Step() = default;

    virtual void begin() = 0;
    void halt(const Halt& halt);

protected:
    /// Called once a halt has come.
    virtual void halted() = 0;
    /// Called once `node.end` is stored, before the step is released.
    virtual void tidyUp(const loop::Callback& done) { done(); }

    const workflow::Node& node() const { return m_workflow.definition().nodes[m_index]; }
    const workflow::Progress::Node& standing() const { return m_workflow.progress().nodes()[m_index]; }
    tracing::Span span() const;
    /// As artifacts, each with `from`.
    Json inputs() const;
    /// Adds a receipt about this node.
    void note(Event event, const Outcome& done = {});

    /// Runs `work`; where it throws, the node fails.
    void attempt(const loop::Callback& work);
    /// Reads each input from the store and checks its digest, on another thread, which `take` runs on
    /// too. Then checks the approvals that the node requires, with receipts, and gives them by file name.
    void fetchInputs(std::function<void(const workflow::Artifact&, const std::string& bytes)> take,
                     std::function<void(const Json& approvals)> next);
    /// Calls back once `node.start` is on disk. `run` is empty for a gate.
    void announce(const std::string& run, const loop::Callback& next);
    /// Signs an approval of each input that the node approves.
    void sign(const receipts::SigningKey& key, const std::string& by, const std::string& run);
    void end(Ending ending);
    /// Ends with no receipt, and leaves the node as it stands.
    void leave();

    Workflow& m_workflow;
    std::optional<Halt> m_halt;

private:
    Json verifyApprovals();
    Json verifyApproval(const workflow::Artifact& artifact, const std::string& approver);

    std::size_t m_index;
    bool m_over = false;
};

std::shared_ptr<Step> gateStep(Workflow& workflow, std::size_t index);
/// For a node that an earlier daemon left running, it finds out what became of the run. `held` lives as long
/// as the step.
std::shared_ptr<Step> runStep(Workflow& workflow, std::size_t index, std::shared_ptr<void> held = {});

} // namespace nodgate::server
