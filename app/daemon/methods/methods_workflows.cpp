// Starting, steering, reading and removing workflows.

#include "app/daemon/environment.h"
#include "app/daemon/methods/methods.h"
#include "app/daemon/workspaces/review.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/supervisor/redact.h"

#include <algorithm>

namespace nodgate::server {
namespace {

using Remover = std::function<void(Run&, const Outcome&)>;

using CheckedPlan = std::shared_ptr<WorkflowPlan>;

Workflow& workflowOf(const Invocation& in) {
    return in.supervisor.workflows().find(in.params["workflow"].str());
}

/// Reads the file, and goes on where every node could start.
void withCheckedPlan(const Invocation& in, const std::function<void(const CheckedPlan&)>& next) {
    in.requirePerson();
    const fs::path file = (fs::path(in.params["cwd"].str()) / in.params["file"].str()).lexically_normal();
    if (!file.is_absolute() || in.params["file"].str().empty()) {
        throw badInput("a workflow needs a `file` that is absolute, or relative to an absolute `cwd`");
    }
    if (std::error_code ignored; fs::exists(file, ignored) && !fs::is_regular_file(file, ignored)) {
        throw badInput(file.string() + " is not a regular file", "Name the workflow's YAML file.");
    }
    const fs::path cwd = in.params["cwd"].str();
    const auto plan = std::make_shared<WorkflowPlan>(
        std::make_shared<WorkflowSource>(file, cwd.is_absolute() ? cwd : file.parent_path(),
                                         cleanText(readFile(file, yaml::maxBytes))),
        in.supervisor.services(), in.params["env"]);
    plan->check({}, [call = in.call, plan, next](const Failure& failure) {
        call.attempt([&] { failure ? call.fail(*failure) : next(plan); });
    });
}

void checkWorkflow(const Invocation& in) {
    withCheckedPlan(in, [call = in.call, params = in.params](const CheckedPlan& plan) {
        plan->takeFiles(std::nullopt, [=](const Failure& failure, const WorkflowPlan::Files& files) {
            workflow::Progress progress;
            if (!failure) {
                progress.apply({.kind = "start", .detail = describeStart(*plan->source(), files, params)});
            }
            const Json record =
                workflowRecord({}, progress, "pending").set("warnings", Json::strings(plan->warnings()));
            call.finish(failure, supervisor::redacted(record, plan->masker()));
        });
    });
}

void startWorkflow(const Invocation& in) {
    withCheckedPlan(in, [&supervisor = in.supervisor, stops = in.supervisor.stopsOfAll(), call = in.call,
                         params = in.params, by = in.connection.identity](const CheckedPlan& plan) {
        if (supervisor.stopsOfAll() != stops || call.abandoned()) {
            throw refused("the workflow was stopped before it started");
        }
        Workflow& workflow = supervisor.workflows().add();
        workflow.start(plan, params, by, [call, &workflow, plan](const Failure& failure) {
            call.finish(failure, workflow.record().set("warnings", Json::strings(plan->warnings())));
        });
    });
}

/// Whoever mends the file and resumes must hear that this has no effect.
Json editWarnings(const Workflow& workflow) {
    const Json& start = workflow.progress().start();
    const fs::path file = start["file"].str();
    try {
        if (std::error_code ignored;
            fs::is_regular_file(file, ignored) &&
            sha256Hex(cleanText(readFile(file, yaml::maxBytes))) != start["source"].str()) {
            return Json::array({file.string() +
                                " has changed, and the workflow goes on as it was written when it started."});
        }
    } catch (const Error& error) {
        loop::log(describe(error));
    }
    return Json::array();
}

void resumeWorkflow(const Invocation& in) {
    in.requirePerson();
    in.supervisor.requireOpen();
    Workflow& workflow = workflowOf(in);
    const std::int64_t last = in.supervisor.services().store.lastReceipt(workflow.id()).seq;
    workflow.resume(
        in.params, in.connection.identity, [call = in.call, &workflow, last](const Failure& failure) {
            call.finish(failure,
                        workflow.record().set("resumed_after", last).set("warnings", editWarnings(workflow)));
        });
}

void waitForWorkflow(const Invocation& in) {
    Workflow& workflow = workflowOf(in);
    workflow.whenSettled([call = in.call, &workflow] { call.reply(workflow.record()); });
}

void sendArtifact(const Invocation& in) {
    const Workflow& workflow = workflowOf(in);
    const Json record = workflow.record();
    workflow::Artifact wanted{.sha256 = toLower(in.params["sha256"].str())};
    for (const Json& node : record["nodes"].items()) {
        for (const char* side : {"inputs", "outputs"}) {
            for (const Json& artifact : node[side].items()) {
                wanted.name =
                    artifact["sha256"].str() == wanted.sha256 ? artifact["name"].str() : wanted.name;
            }
        }
    }
    workAside([store = workflow.artifacts(), wanted] { return store.read(wanted); },
              [call = in.call, wanted](const Failure& failure, const std::string& bytes) mutable {
                  wanted.bytes = std::ssize(bytes);
                  failure ? call.fail(*failure) : call.reply(wanted.toJson(), bytes);
              });
}

/// One after another. A run that holds unlanded work is kept, unless `force` gives that up.
void removeRunsOf(Supervisor& supervisor, std::vector<std::string> ids, const Remover& remove,
                  const Call& call, Json kept) {
    Run* found = nullptr;
    for (; !ids.empty() && (found == nullptr || !found->listed()); ids.pop_back()) {
        found = supervisor.withId(ids.back());
    }
    if (found == nullptr || !found->listed()) {
        call.reply(Json::object({{"kept", kept}}));
        return;
    }
    inTurn(*found, call, [=, &supervisor](Run& run, const Call& turn) {
        const Outcome next = [=, &supervisor, id = run.id(), held = turn](const Failure& failure) {
            Json all = kept;
            if (failure) {
                all.push(Json::object({{"run", id}, {"reason", failure->what()}}));
            }
            loop::post([=, &supervisor] { removeRunsOf(supervisor, ids, remove, call, all); });
        };
        if (!run.finished()) {
            next(refused("run " + run.id() + " has been resumed, and has not ended"));
        } else {
            remove(run, next);
        }
    });
}

void removeWorkflow(const Invocation& in) {
    in.requirePerson();
    Workflow& workflow = workflowOf(in);
    const bool force = in.params["force"].boolean();
    if (!workflow.finished() && !force) {
        throw refused("workflow " + workflow.id() + " has not ended", "Stop it first, or use --force.");
    }
    const Remover remove = [force, environment = environmentFromJson(in.params["env"]),
                            by = in.connection.identity](Run& run, const Outcome& done) {
        removeEnded(run, force, environment, by, done);
    };
    workflow.stop(in.connection.identity);
    workflow.whenQuiet([&supervisor = in.supervisor, &workflow, remove, call = in.call] {
        workflow.turns().take([&supervisor, &workflow, remove, call](const loop::Turns::Turn& turn) {
            if (!workflow.finished() || !workflow.listed()) {
                call.fail(refused("workflow " + workflow.id() + " was resumed or removed meanwhile"));
                return;
            }
            std::vector<std::string> runs;
            const Json record = workflow.record();
            for (const Json& node : record["nodes"].items()) {
                std::ranges::move(node["runs"].toStrings(), std::back_inserter(runs));
            }
            workflow.remove([&supervisor, runs, remove, call, turn](const Failure& failure) {
                failure ? call.fail(*failure) : removeRunsOf(supervisor, runs, remove, call, Json::array());
            });
        });
    });
}

} // namespace

MethodTable workflowMethods() {
    using In = const Invocation&;
    return {
        {"workflow.check", checkWorkflow},
        {"workflow.start", startWorkflow},
        {"workflow.list",
         [](In in) {
             in.call.reply(Json::object({{"workflows", in.supervisor.workflows().records()}}));
         }},
        {"workflow.get", [](In in) { in.call.reply(workflowOf(in).record()); }},
        {"workflow.wait", waitForWorkflow},
        {"workflow.stop",
         [](In in) {
             workflowOf(in).stop(in.connection.identity);
             waitForWorkflow(in);
         }},
        {"workflow.resume", resumeWorkflow},
        {"workflow.remove", removeWorkflow},
        {"workflow.receipts", [](In in) { listReceipts(in, workflowOf(in).id()); }},
        {"workflow.artifact", sendArtifact},
    };
}

} // namespace nodgate::server
