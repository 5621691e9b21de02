// How a workflow begins, comes back from the database, is resumed, and is removed.

#include "app/daemon/storage/orphans.h"
#include "app/daemon/supervisor.h"
#include "app/daemon/workflows/workflow_step.h"
#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/supervisor/redact.h"

namespace nodgate::server {
namespace {

/// The file as it is, where the evidence has it with credentials masked.
constexpr const char* workflowCopy = "workflow.yaml";

workflow::Progress replay(store::Store& store, const std::string& id) {
    workflow::Progress progress;
    forEachReceipt(store, id, [&progress](const std::string& line) {
        const Json receipt = Json::parse(line);
        progress.apply(
            {.kind = receipt["kind"].str(), .by = receipt["by"].str(), .detail = receipt["detail"]});
    });
    return progress;
}

} // namespace

fs::path workflowsFolder(const Paths& paths) {
    return paths.data / "workflows";
}

Json describeStart(const WorkflowSource& source, const WorkflowPlan::Files& files, const Json& params) {
    const tracing::Span span = tracing::Span::under(params["traceparent"].str());
    return Json::object(
        {{"name", withoutCredentials(source.definition.name)},
         {"file", source.file.string()},
         {"cwd", source.cwd.string()},
         {"source", sha256Hex(source.text)},
         {"unattended", params["unattended"].boolean()},
         {"trace", span.toJson()},
         {"nodgate", NODGATE_VERSION},
         {"nodes", withoutCredentials(workflow::describeGraph(source.definition, files, span))}});
}

Workflow::Workflow(Supervisor& supervisor, const std::string& id)
    : m_supervisor(supervisor), m_folder(workflowsFolder(supervisor.services().paths) / id),
      m_journal(supervisor.services(), id, {}), m_announce([this] {
          if (m_listed) {
              m_supervisor.services().observer.workflowChanged(record());
          }
      }) {}

Workflow::Workflow(Supervisor& supervisor, const std::string& id, Json record) : Workflow(supervisor, id) {
    m_stored = std::move(record);
    m_listed = true;
    m_finished = m_stored["sealed"].boolean();
    if (m_finished) {
        return;
    }
    unmarkFolder(m_folder);
    try {
        load();
    } catch (const std::exception& error) {
        m_problem = asError(error);
        return;
    }
    m_stoppedBy = m_progress.stoppedBy();
    if (const Json last = Json::parse(supervisor.services().store.lastReceipt(id).line);
        last["kind"].str() != "interrupt") {
        note({.kind = "interrupt", .summary = "A new daemon found the workflow unfinished", .by = "nodgate"});
    }
    // A resume waits until it is known what became of the runs.
    m_turns.take([this](const loop::Turns::Turn& turn) {
        for (std::size_t index = 0; index < m_progress.nodes().size(); ++index) {
            if (m_progress.nodes()[index].state == workflow::State::Running) {
                launch(index, runStep(*this, index, turn));
            }
        }
        advance();
    });
}

void Workflow::load() {
    m_progress = replay(m_supervisor.services().store, id());
    const Json& start = m_progress.start();
    std::string text = readFile(m_folder.path() / workflowCopy, 2 * yaml::maxBytes);
    if (sha256Hex(text) != start["source"].str()) {
        throw refused((m_folder.path() / workflowCopy).string() +
                          " is not the file that the workflow started with",
                      "Put that back, or run the workflow anew.");
    }
    m_source = std::make_shared<WorkflowSource>(start["file"].str(), start["cwd"].str(), std::move(text));
}

void Workflow::start(const std::shared_ptr<WorkflowPlan>& plan, const Json& params, const std::string& by,
                     const Outcome& started) {
    m_plan = plan;
    m_source = plan->source();
    m_journal.setMasker(plan->masker());
    const auto opened = [this, started](const Failure& failure) {
        m_listed = !failure;
        if (failure) {
            std::error_code ignored;
            fs::remove_all(m_folder.path(), ignored);
            m_finished = true;
            m_plan.reset();
            for (const loop::Callback& waiter : std::exchange(m_quietWaiters, {})) {
                waiter();
            }
        } else {
            unmarkFolder(m_folder);
            m_supervisor.services().observer.workflowChanged(record());
        }
        started(failure);
        advance();
    };
    try {
        makeMarkedFolder(m_folder);
    } catch (const std::exception& error) {
        opened(asError(error));
        return;
    }
    plan->takeFiles(artifacts(),
                    [this, params, by, opened](const Failure& failure, const WorkflowPlan::Files& files) {
                        try {
                            failure ? opened(failure) : open(files, params, by, opened);
                        } catch (const std::exception& error) {
                            opened(asError(error));
                        }
                    });
}

void Workflow::open(const WorkflowPlan::Files& files, const Json& params, const std::string& by,
                    const Outcome& done) {
    m_plan->makeIdentities();
    writeFileAtomically(m_folder.path() / workflowCopy, m_source->text);
    const Event first = supervisor::redacted(
        Event{.kind = "start",
              .summary = "Started the workflow " + withoutCredentials(definition().name).str(),
              .by = by,
              .detail = describeStart(*m_source, files, params).set("time_ms", nowMs())},
        m_journal.masker());
    m_progress.apply(first);
    m_journal.open(workflowRecord(id(), m_progress, "running"),
                   withoutCredentials(m_journal.masker().mask(m_source->text)).str(), first,
                   [done](const std::string& failure, std::int64_t /*seq*/) {
                       done(failure.empty() ? Failure() : unstorable("the workflow did not start", failure));
                   });
}

void Workflow::resume(const Json& params, const std::string& by, const Outcome& done) {
    m_turns.take([this, params, by, done, stops = m_supervisor.stopsOfAll()](const loop::Turns::Turn& turn) {
        const bool hasFailed = m_finished ? m_stored["state"].str() != "succeeded"
                                          : !m_progress.names(workflow::State::Failed).empty();
        if ((m_finished || !interrupted()) && (params["automatic"].boolean() || !hasFailed)) {
            done(std::nullopt);
            return;
        }
        try {
            if (!m_listed) {
                throw refused("workflow " + id() + " has been removed");
            }
            if (m_finished || !m_source) {
                load();
            }
            const auto plan =
                std::make_shared<WorkflowPlan>(m_source, m_supervisor.services(), params["env"]);
            const std::vector<std::string> succeeded = m_progress.names(workflow::State::Succeeded);
            plan->check({succeeded.begin(), succeeded.end()}, [=, this](const Failure& failure) {
                const bool stopping = m_supervisor.stopsOfAll() != stops || !m_suspendedBy.empty() ||
                                      (!m_finished && !m_stoppedBy.empty());
                if (failure || stopping) {
                    done(failure.value_or(
                        refused("workflow " + id() + " is being stopped", "Try again in a moment.")));
                } else {
                    goOn(plan, params, by, [turn, done](const Failure& lost) { done(lost); });
                }
            });
        } catch (const std::exception& error) {
            done(asError(error));
        }
    });
}

void Workflow::goOn(const std::shared_ptr<WorkflowPlan>& plan, const Json& params, const std::string& by,
                    const Outcome& done) {
    const bool again = !params["automatic"].boolean();
    const bool wasFinished = std::exchange(m_finished, false);
    m_stoppedBy.clear();
    m_journal.setMasker(plan->masker());
    if (wasFinished && m_stored["sealed"].boolean()) {
        m_journal.reopen(workflowRecord(id(), m_progress, "running"),
                         {.summary = "Reopened to resume the workflow", .by = by}, {});
    }
    const Json& unattended = (again ? params : m_progress.start())["unattended"];
    note({.kind = "resume",
          .summary = again ? "Resumed; what has not succeeded runs again" : "Resumed under a new daemon",
          .by = by,
          .detail = Json::object({{"again", again}, {"unattended", unattended.boolean()}})},
         [this, plan, wasFinished, done](const Failure& failure) {
             m_problem = failure;
             m_plan = failure ? m_plan : plan;
             m_finished = failure && wasFinished && m_stoppedBy.empty() && m_suspendedBy.empty();
             advance();
             done(failure);
         });
}

void Workflow::remove(const Outcome& done) {
    m_supervisor.services().ledger.remove(
        id(), [this, done](const std::string& failure, std::int64_t /*seq*/) {
            if (!failure.empty()) {
                done(refused("the workflow's evidence was not removed: " + failure, "Try again."));
                return;
            }
            m_supervisor.services().observer.workflowRemoved(id());
            m_listed = false;
            // Agents have written in it, so the git worker takes it away as it does a run's folder.
            const auto remover = std::make_shared<Workspaces>(m_folder, m_supervisor.services().git);
            remover->remove(false, [remover, done](const Failure& left) {
                loop::post([remover, done, left] { done(left); });
            });
        });
}

} // namespace nodgate::server
