// A live workflow: which steps are under way, and how it ends.

#include "app/daemon/workflows/workflow.h"

#include "app/daemon/supervisor.h"
#include "app/daemon/workflows/workflow_step.h"
#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/supervisor/redact.h"

#include <algorithm>

namespace nodgate::server {
namespace {

void callAll(std::vector<loop::Callback>& waiters) {
    for (const loop::Callback& waiter : std::exchange(waiters, {})) {
        waiter();
    }
}

std::string failuresOf(const workflow::Progress& progress) {
    const std::vector<std::string> failed = progress.names(workflow::State::Failed);
    if (failed.empty()) {
        return {};
    }
    const std::string others = elided(join({failed.begin() + 1, failed.end()}, ", "), 200);
    const std::string& error = progress.node(failed.front()).record["error"].str();
    return failed.front() + " failed: " + error + (error.ends_with('.') ? "" : ".") +
           (others.empty() ? "" : " Also failed: " + others + ".");
}

} // namespace

Json workflowRecord(const std::string& id, const workflow::Progress& progress, const char* state,
                    const std::set<std::size_t>& asking) {
    const Json& start = progress.start();
    Json record = Json::object({{"id", id}, {"kind", "workflow"}, {"state", state}, {"task", start["name"]}});
    for (const char* key : {"name", "file", "cwd", "unattended"}) {
        record.set(key, start[key]);
    }
    for (const char* key : {"trace_id", "span_id", "parent_id"}) {
        record.set(key, start["trace"][key]);
    }
    record.set("error", "").set("started_ms", start["time_ms"]).set("ended_ms", nullptr).set("sealed", false);
    record.set("nodes", progress.toJson(asking));
    return record;
}

const std::string& Workflow::name() const {
    return (m_progress.nodes().empty() ? m_stored : m_progress.start())["name"].str();
}

Json Workflow::record() const {
    if (m_finished) {
        return m_stored;
    }
    if (interrupted()) {
        const std::string cause =
            m_problem ? describe(*m_problem) : "the daemon ended before the workflow did.";
        const std::string failures = failuresOf(m_progress);
        Json record = m_progress.nodes().empty() ? m_stored : workflowRecord(id(), m_progress, "");
        return record.set("state", "interrupted")
            .set("error", cause + " `nodgate workflow resume " + id() + "` goes on" +
                              (failures.empty() ? "." : ", and runs again what has failed. " + failures));
    }
    const supervisor::ApprovalQueue& approvals = m_supervisor.services().approvals;
    std::set<std::size_t> asking;
    for (const auto& [index, step] : m_steps) {
        const workflow::Progress::Node& node = m_progress.nodes()[index];
        if (node.state == workflow::State::Running &&
            approvals.waits(node.record["runs"].items().back().str())) {
            asking.insert(index);
        }
    }
    const bool waits = !asking.empty() || !m_progress.names(workflow::State::Waiting).empty();
    return workflowRecord(id(), m_progress, waits ? "waiting" : "running", asking);
}

bool Workflow::interrupted() const {
    using enum workflow::State;
    const auto needsPlan = [](const workflow::Progress::Node& node) {
        return !node.gate && (node.state == Pending || node.state == Running);
    };
    return m_problem || !m_suspendedBy.empty() ||
           (!m_plan && m_stoppedBy.empty() && std::ranges::any_of(m_progress.nodes(), needsPlan));
}

/// A record holds every node, so a large workflow is announced less often.
void Workflow::changed() {
    m_announce.startUnlessRunning(std::max<std::int64_t>(30, 2 * std::ssize(m_progress.nodes())));
}

void Workflow::note(Event event, const Outcome& done) {
    event.detail.set("time_ms", nowMs());
    event = supervisor::redacted(std::move(event), m_journal.masker());
    m_journal.add(event, [this, event, done](const std::string& failure, std::int64_t /*seq*/) {
        const Failure lost = failure.empty() ? Failure() : unstorable("the workflow cannot go on", failure);
        if (lost) {
            m_problem = lost;
        } else {
            m_progress.apply(event);
        }
        changed();
        if (done) {
            done(lost);
        }
    });
}

void Workflow::launch(std::size_t node, std::shared_ptr<Step> step) {
    m_steps[node] = std::move(step);
    m_steps[node]->begin();
}

void Workflow::release(std::size_t node) {
    // Later, since the step's own callbacks are still on the stack.
    loop::post(m_lifetime.bind([this, node] {
        m_steps.erase(node);
        advance();
    }));
}

void Workflow::advance() {
    using enum workflow::State;
    if (m_finished || m_concluding) {
        return;
    }
    const auto& nodes = m_progress.nodes();
    std::size_t gates =
        std::ranges::count_if(m_steps, [&](const auto& step) { return nodes[step.first].gate; });
    const bool mayStart = m_stoppedBy.empty() && m_suspendedBy.empty() && !m_problem;
    for (std::size_t index = 0; mayStart && index < nodes.size(); ++index) {
        const workflow::State state = nodes[index].state;
        if (m_steps.contains(index) || !(m_progress.ready(index) || state == Running || state == Waiting)) {
            continue;
        }
        if (nodes[index].gate && gates < supervisor::ApprovalQueue::mostApprovalsOfARun) {
            ++gates;
            launch(index, gateStep(*this, index));
        } else if (!nodes[index].gate && m_plan && m_steps.size() - gates < definition().parallel) {
            launch(index, runStep(*this, index));
        }
    }
    changed();
    if (complete()) {
        conclude();
        return;
    }
    // After a signal, whoever waits sees the connection close, and may go on with the next daemon.
    if (m_steps.empty() && interrupted() && m_suspendedBy != "signal") {
        callAll(m_settleWaiters);
    }
    if (m_steps.empty() && !m_suspendedBy.empty()) {
        callAll(m_quietWaiters);
    }
}

bool Workflow::complete() const {
    using enum workflow::State;
    const auto over = [](const workflow::Progress::Node& node) {
        return node.state == Succeeded || node.state == Failed || node.state == Skipped;
    };
    return m_steps.empty() &&
           (!m_stoppedBy.empty() || (!m_problem && std::ranges::all_of(m_progress.nodes(), over)));
}

void Workflow::conclude() {
    m_concluding = true;
    m_turns.take([this](const loop::Turns::Turn& turn) {
        if (!complete()) { // It was resumed meanwhile.
            m_concluding = false;
            advance();
            return;
        }
        const std::string error =
            m_stoppedBy.empty() ? failuresOf(m_progress) : "stopped by " + m_stoppedBy + ".";
        const char* const state = !m_stoppedBy.empty() ? "stopped" : error.empty() ? "succeeded" : "failed";
        m_ending = Ending{state, error};
        seal([this, turn] {
            m_finished = true;
            m_concluding = false;
            m_plan.reset();
            m_announce.stop();
            m_supervisor.services().observer.workflowChanged(m_stored);
            callAll(m_settleWaiters);
            callAll(m_quietWaiters);
        });
    });
}

void Workflow::stop(const std::string& by) {
    if (m_finished || !m_stoppedBy.empty() || (m_concluding && complete())) {
        return;
    }
    // Stopping only takes power away, so it does not wait for its receipt.
    m_stoppedBy = by;
    if (!m_listed) {
        return;
    }
    note({.kind = "stop", .summary = "Stopped", .by = by});
    for (const auto& [node, step] : m_steps) {
        step->halt({by, true});
    }
    advance();
}

void Workflow::suspend(const std::string& by) {
    if (m_finished || !m_suspendedBy.empty()) {
        return;
    }
    m_suspendedBy = by;
    if (!m_listed || complete()) {
        return;
    }
    if (m_plan || !m_steps.empty()) {
        note({.kind = "interrupt", .summary = "The daemon is stopping", .by = by});
    }
    for (const auto& [node, step] : m_steps) {
        step->halt({by, false});
    }
    advance();
}

void Workflow::whenSettled(loop::Callback callback) {
    const bool stuck = m_steps.empty() && !m_concluding && interrupted() && m_suspendedBy != "signal";
    m_finished || stuck ? callback() : m_settleWaiters.push_back(std::move(callback));
}

void Workflow::whenQuiet(loop::Callback callback) {
    const bool suspended = m_listed && m_steps.empty() && !m_concluding && !m_suspendedBy.empty();
    m_finished || suspended ? callback() : m_quietWaiters.push_back(std::move(callback));
}

} // namespace nodgate::server
