// Starting runs: new, resumed, forked, and the demo.

#include "app/daemon/environment.h"
#include "app/daemon/methods/methods.h"
#include "app/daemon/planning/plan_after.h"
#include "app/daemon/remote/salvage.h"
#include "core/base/digest.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::server {
namespace {

/// Goes on once the plan has its credentials, unless the client has gone meanwhile.
void withCredentials(Supervisor& supervisor, Plan plan, const Call& call,
                     const std::function<void(Plan&)>& next) {
    supervisor.housekeeper().admit(std::move(plan), [&supervisor, stops = supervisor.stopsOfAll(), call,
                                                     next](const Failure& failure, Plan& supplied) {
        if (failure) {
            call.fail(*failure);
        } else if (supervisor.stopsOfAll() != stops || call.cancelled()) {
            call.fail(stoppedEarly());
        } else if (!call.abandoned()) {
            call.attempt([&] { next(supplied); });
        }
    });
}

void startNew(Supervisor& supervisor, Plan plan, const std::string& by, const Call& call,
              const std::function<void(Run&)>& begun = {}) {
    withCredentials(supervisor, std::move(plan), call, [&supervisor, by, call, begun](Plan& supplied) {
        Run& run = supervisor.add();
        call.noteStarting(run.id());
        run.start(std::move(supplied), by,
                  [call, &run](const Failure& failure) { call.finish(failure, run.record()); });
        if (begun) {
            begun(run);
        }
    });
}

/// Skills are hashed and an agent's settings scanned, which is too slow for the daemon's thread.
void planAside(Supervisor& supervisor, const Planner& planner, const Call& call,
               const std::function<void(Plan&)>& next) {
    const int stops = supervisor.stopsOfAll();
    workAside(planner, [&supervisor, call, next, stops](const Failure& failure, Plan& plan) {
        if (failure || supervisor.stopsOfAll() != stops) {
            call.fail(failure.value_or(stoppedEarly()));
        } else {
            call.attempt([&] { next(plan); });
        }
    });
}

/// What made the workspace, and the task that every receipt binds, cannot change afterwards.
void refuseSettled(const Json& params, const char* verb, const std::vector<const char*>& keys) {
    for (const char* key : keys) {
        if (!params[key].str().empty() || !params[key].items().empty() || params[key].boolean()) {
            throw badInput(join({"the run's ", key, " cannot be changed by --", verb}, ""),
                           "Leave it out, or start a new run.");
        }
    }
}

void restartRun(Supervisor& supervisor, Run& run, Plan plan, const std::string& by, const Call& call) {
    plan.requireSameHiding(run.workspaces().all());
    withCredentials(supervisor, std::move(plan), call, [&supervisor, &run, by, call](Plan& supplied) {
        supervisor.requireOpen();
        call.noteStarting(run.id());
        // A start that fails needs the next turn for its seal.
        run.restart(std::move(supplied), by, [call = call.holding({}), &run](const Failure& failure) {
            call.finish(failure, run.record());
        });
    });
}

void fetchAndRestart(Supervisor& supervisor, Run& run, const Json& params, const std::string& by,
                     const Call& call) {
    const auto goOn = [&supervisor, &run, params, by, call](const std::string& loss) {
        supervisor.requireOpen();
        planAside(supervisor, planAfter(run, params, supervisor.services()), call,
                  [&supervisor, &run, by, loss, call](Plan& plan) {
                      if (!loss.empty()) {
                          plan.warnings.push_back(loss);
                      }
                      restartRun(supervisor, run, std::move(plan), by, call);
                  });
    };
    salvage(run, FarWork::Fetch, environmentFromJson(params["env"]), by,
            [goOn, call](const Failure& failure, const std::string& loss) {
                failure ? call.fail(*failure) : call.attempt([&] { goOn(loss); });
            });
}

void resumeEnded(const Invocation& in) {
    refuseSettled(in.params, "resume", {"repos", "runtime", "task", "uncommitted", "copy", "hide", "fork"});
    inTurn(in.supervisor.find(in.params["resume"].str()), in.call,
           [&supervisor = in.supervisor, params = in.params, by = in.connection.identity](Run& run,
                                                                                          const Call& call) {
               run.sealIfDue([&supervisor, &run, params, by, call] {
                   call.attempt([&] { fetchAndRestart(supervisor, run, params, by, call); });
               });
           });
}

/// Without `checkpoint`, from the last one.
void placeFork(Plan& plan, Run& parent, const std::string& checkpoint, const Failure& unsaved) {
    if (unsaved || parent.checkpoints().last().isNull() || plan.runtime->workspaceMode() == "in_place") {
        throw cannotStart(unsaved ? describe(*unsaved)
                                  : "a fork needs a snapshot, and a workspace of its own",
                          "Fork a run of a git repository, with --runtime sandbox, container or worktree.");
    }
    plan.requireSameHiding(parent.workspaces().all());
    if (const std::string far = unfetchedWork(parent); !far.empty() && checkpoint.empty()) {
        plan.warnings.push_back(far);
    }
    const Json source =
        checkpoint.empty() ? parent.checkpoints().last() : parent.checkpoints().find(checkpoint);
    plan.fork = Json::object({{"from", parent.id() + "@" + source["id"].str()},
                              {"tree", source["tree"]},
                              {"workspaces", parent.workspaces().all()}});
}

void forkRun(const Invocation& in) {
    refuseSettled(in.params, "fork", {"repos", "uncommitted", "hide"});
    const std::string& from = in.params["fork"].str();
    const std::size_t at = from.rfind('@');
    const std::string checkpoint = at == std::string::npos ? "" : from.substr(at + 1);
    inTurn(in.supervisor.find(from.substr(0, at)), in.call,
           [&supervisor = in.supervisor, params = in.params, by = in.connection.identity,
            checkpoint](Run& parent, const Call& call) {
               const auto begin = [=, &supervisor, &parent](const Failure& failure, const Snapshot&) {
                   const auto planned = [=, &supervisor, &parent](Plan& plan) {
                       placeFork(plan, parent, checkpoint, failure);
                       startNew(supervisor, std::move(plan), by, call);
                   };
                   call.attempt([&] {
                       planAside(supervisor, planAfter(parent, params, supervisor.services()), call, planned);
                   });
               };
               parent.running() && checkpoint.empty() ? parent.checkpoints().take("fork", true, begin)
                                                      : begin({}, {});
           });
}

void startRun(const Invocation& in) {
    in.requirePerson();
    if (!in.params["resume"].str().empty()) {
        resumeEnded(in);
    } else if (!in.params["message"].str().empty()) {
        throw badInput("--message is for a run that is resumed", "Give a new run its --task.");
    } else if (!in.params["fork"].str().empty()) {
        forkRun(in);
    } else if (!in.params["agent"].str().empty() || !in.params["skills"].items().empty()) {
        planAside(
            in.supervisor,
            [params = in.params, paths = in.supervisor.services().paths] {
                return Plan::from(params, paths);
            },
            in.call,
            [&supervisor = in.supervisor, by = in.connection.identity, call = in.call](Plan& plan) {
                startNew(supervisor, std::move(plan), by, call);
            });
    } else {
        startNew(in.supervisor, Plan::from(in.params, in.supervisor.services().paths), in.connection.identity,
                 in.call);
    }
}

/// The client passes a socket with the request, and the run ends with the client.
void wrapServer(const Invocation& in) {
    Fd client = in.connection.link->takeAttached();
    if (!client) {
        throw badInput("mcp.wrap needs a socket to the MCP client");
    }
    // An agent on the host may start its own MCP servers, which gives it nothing that it lacks.
    Plan plan = Plan::from(Json(in.params).set("wrapped", true), in.supervisor.services().paths);
    auto [guardEnd, serverEnd] = socketPair();
    const std::string pinKey =
        "stdio:" +
        (in.params["name"].str().empty() ? sha256Hex(Json::strings(plan.command).dump()) : plan.name);
    plan.stdio =
        std::make_shared<Stdio>(Stdio{std::move(client), std::move(guardEnd), std::move(serverEnd), pinKey});
    startNew(in.supervisor, std::move(plan), in.connection.identity, in.call,
             [&connection = in.connection](Run& run) { connection.ownedRun = run.id(); });
}

/// Gives one job to a worker. The job is kept by its own callback, and by whatever that hands it to.
void askWorker(const std::string& program, const runtime::Environment& environment, std::string_view type,
               Json members, const Call& call,
               const std::function<void(const Json& reply, const std::shared_ptr<void>& job)>& take) {
    const auto job = std::make_shared<std::optional<Job>>();
    job->emplace(program, environment, type, std::move(members),
                 [job, call, take](const Failure& failure, const rpc::Message& reply) {
                     call.attempt(
                         [&] { failure ? call.fail(asCannotStart(*failure)) : take(reply.head, job); });
                 });
}

void preflight(const Json::Array& requests, const runtime::Environment& environment, const Call& call,
               const Json& found) {
    if (requests.empty() || requests.front()["mode"].str() == "in_place") {
        call.reply(found);
        return;
    }
    askWorker("nodgate-git", environment, "preflight", requests.front(), call,
              [=](const Json& reply, const std::shared_ptr<void>&) {
                  Json all = found;
                  for (const char* key : {"exposed", "fix"}) {
                      Json::Array items = all[key].items();
                      std::ranges::copy(reply[key].items(), std::back_inserter(items));
                      all.set(key, std::move(items));
                  }
                  preflight({requests.begin() + 1, requests.end()}, environment, call, all);
              });
}

void preflightRun(const Invocation& in) {
    const Paths& paths = in.supervisor.services().paths;
    const Plan plan = Plan::from(in.params, paths);
    preflight(plan.workspaceRequests({}, paths), gitEnvironment(plan.userEnvironment), in.call,
              Json::object({{"exposed", Json::array()}, {"fix", Json::array()}}));
}

void giveSettings(const Invocation& in) {
    Json settings = in.run().folder().load(settingsFile);
    if (settings.isNull()) {
        throw refused("the folder of run " + in.run().id() + " is gone", "Start a new run.");
    }
    in.call.reply(settings.set("policy", in.run().record()["policy"]));
}

void cancelStart(const Invocation& in) {
    ++in.connection.cancels; // For a start that has no run yet.
    if (Run* run = in.supervisor.withId(in.connection.startingRun);
        run != nullptr && run->record()["state"].str() == "starting") {
        run->stop(in.connection.identity);
    }
    in.call.reply();
}

/// nodgate-demo makes a repository and a policy, then serves the scripted agent until its run ends.
void startDemo(const Invocation& in) {
    in.requirePerson();
    const fs::path folder = in.supervisor.services().paths.data / "demo" / randomHex(4);
    makePrivateDirectory(folder);
    askWorker("nodgate-demo", {}, "prepare", Json::object({{"directory", folder.string()}}), in.call,
              [call = in.call, &supervisor = in.supervisor, params = in.params,
               by = in.connection.identity](const Json& reply, const std::shared_ptr<void>& job) {
                  Json start = reply["params"];
                  for (const char* key : {"env", "rows", "cols"}) {
                      start.set(key, params[key]);
                  }
                  startNew(supervisor, Plan::from(start, supervisor.services().paths), by, call,
                           [job](Run& run) { run.whenFinished([job] {}); });
              });
}

} // namespace

MethodTable startMethods() {
    return {{"run.start", startRun},          {"run.preflight", preflightRun}, {"run.settings", giveSettings},
            {"run.cancelStart", cancelStart}, {"mcp.wrap", wrapServer},        {"demo.start", startDemo}};
}

} // namespace nodgate::server
