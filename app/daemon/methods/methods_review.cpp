// Reviewing a run's work, and keeping it or giving it up.

#include "app/daemon/environment.h"
#include "app/daemon/methods/methods.h"
#include "app/daemon/remote/salvage.h"
#include "app/daemon/workspaces/review.h"

namespace nodgate::server {
namespace {

Json withUnfetchedWork(const Run& run, Json reply) {
    if (const std::string sentence = unfetchedWork(run); !sentence.empty()) {
        addWarning(reply, sentence);
    }
    return reply;
}

void sendDiff(const Invocation& in) {
    in.inTurn([params = in.params](Run& run, const Call& call) {
        run.diff(params["repo"].str(), [&run, call, params](const Failure& failure, const Diff& diff) {
            call.attempt([&] {
                if (failure) {
                    throw Error(*failure);
                }
                if (params["review"].boolean()) {
                    noteReviewed(run, diff.tree);
                }
                const Json head =
                    Json::object({{"files", diff.files}, {"warnings", diff.warnings}, {"tree", diff.tree}});
                call.reply(withUnfetchedWork(run, head), diff.patch);
            });
        });
    });
}

void listCheckpoints(const Invocation& in) {
    in.inTurn([](Run& run, const Call& call) {
        const auto reply = [&run, call](const Failure& /*failure*/, const Snapshot& /*snapshot*/) {
            call.attempt([&] { call.reply(Json::object({{"checkpoints", run.checkpoints().list()}})); });
        };
        run.running() ? run.checkpoints().take("automatic", true, reply) : reply({}, {});
    });
}

void landRun(const Invocation& in) {
    in.requirePerson();
    in.inTurn([params = in.params, by = in.connection.identity](Run& run, const Call& call) {
        run.recallSecrets(environmentFromJson(params["env"]));
        land(run, params, by, [&run, call](const Failure& failure, const Json& result) {
            failure ? call.fail(*failure) : call.attempt([&] { call.reply(withUnfetchedWork(run, result)); });
        });
    });
}

void rewindRun(const Invocation& in) {
    in.requirePerson();
    in.inTurn([params = in.params, by = in.connection.identity](Run& run, const Call& call) {
        const runtime::Environment environment = environmentFromJson(params["env"]);
        const auto goBack = [&run, checkpoint = params["checkpoint"].str(), by, call] {
            rewind(run, checkpoint, by, call.finisher());
        };
        run.recallSecrets(environment);
        // Files that were fetched later would undo the rewind.
        salvage(run, FarWork::Fetch, environment, by,
                [call, goBack](const Failure& failure, const std::string& /*loss*/) {
                    failure ? call.fail(refused(failure->what(), failure->remedy())) : call.attempt(goBack);
                });
    });
}

void removeRun(const Invocation& in) {
    in.requirePerson();
    Run& run = in.run();
    const bool force = in.params["force"].boolean();
    if (const std::string& owner = run.record()["workflow"].str();
        !force && in.supervisor.workflows().withId(owner) != nullptr) {
        throw refused("run " + run.id() + " is part of the evidence of workflow " + owner,
                      "`nodgate workflow rm " + owner +
                          "` removes all of it. With --force, the workflow can no longer be proved.");
    }
    // One that an earlier daemon left has its exit code already, while this one seals it.
    if (!run.finished() && run.record()["exit_code"].isNull() && !force) {
        throw refused("run " + run.id() + " has not ended", "Stop it first, or use --force.");
    }
    run.stop(in.connection.identity);
    run.whenFinished([&run, force, call = in.call, by = in.connection.identity,
                      environment = environmentFromJson(in.params["env"])] {
        inTurn(run, call, [=](Run& ended, const Call& turn) {
            if (!ended.finished()) {
                throw refused("run " + ended.id() + " was resumed meanwhile", "Stop it first.");
            }
            const auto done = [turn](const Failure& failure) { turn.finish(failure); };
            removeEnded(ended, force, environment, by, done);
        });
    });
}

} // namespace

MethodTable reviewMethods() {
    return {{"run.diff", sendDiff},
            {"run.checkpoints", listCheckpoints},
            {"run.land", landRun},
            {"run.rewind", rewindRun},
            {"run.remove", removeRun}};
}

} // namespace nodgate::server
