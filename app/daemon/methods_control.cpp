// Starting, steering and answering runs.

#include "app/daemon/methods.h"
#include "app/daemon/runtimes.h"
#include "core/base/digest.h"

namespace nodgate::server {
namespace {

constexpr std::size_t longestNote = 4000;

/// A sandboxed agent cannot reach the socket. A host run's can, and at least must not do so openly.
void requirePerson(const Invocation& in) {
    if (in.supervisor.isAgentProcess(in.connection.pid)) {
        throw refused("a run cannot answer approvals or start runs", "Do that from outside the run.");
    }
}

auto replyOnceStarted(const Call& call) {
    return [call](const Run& run, const std::optional<Error>& failure) {
        failure ? call.fail(*failure) : call.reply(run.record());
    };
}

Run::Outcome replyWithRun(const Call& call, const Run& run) {
    return [call, &run](const std::optional<Error>& failure) { replyOnceStarted(call)(run, failure); };
}

void startRun(const Invocation& in) {
    requirePerson(in);
    in.supervisor.start(in.params, in.connection.identity, replyOnceStarted(in.call));
}

/// nodgate-demo makes a repository and a policy, then serves the scripted agent until its run ends.
void startDemo(const Invocation& in) {
    requirePerson(in);
    const fs::path folder = in.supervisor.services().paths.data / "demo" / randomHex(4);
    makePrivateDirectory(folder);
    // The job is kept by its own callback, and then by the run.
    const auto job = std::make_shared<std::optional<Job>>();
    const auto prepared = [job, call = in.call, &supervisor = in.supervisor, params = in.params,
                           by = in.connection.identity](const std::optional<Error>& failure,
                                                        const rpc::Message& reply) {
        call.attempt([&] {
            if (failure) {
                throw cannotStart(failure->what(), failure->remedy());
            }
            Json start = reply.head["params"];
            for (const char* key : {"env", "rows", "cols"}) {
                start.set(key, params[key]);
            }
            supervisor.start(start, by, replyOnceStarted(call)).whenFinished([job] {});
        });
    };
    job->emplace("nodgate-demo", loop::only(environmentFromJson(in.params["env"]), {"PATH"}), "prepare",
                 Json::object({{"directory", folder.string()}}), prepared);
}

void waitForRun(const Invocation& in) {
    Run& run = in.run();
    run.whenFinished([call = in.call, &run] { call.reply(run.record()); });
}

void answerApproval(const Invocation& in) {
    requirePerson(in);
    const std::optional<Verdict> verdict = parseVerdict(in.params["verdict"].str());
    const std::string& scope = in.params["scope"].str();
    if (!verdict || verdict == Verdict::Ask) {
        throw badInput("an answer is allow or deny");
    }
    if (!scope.empty() && scope != "once" && scope != "run") {
        throw badInput("this version cannot allow for \"" + scope + "\"", "Use once or run.");
    }
    if (in.params["note"].str().size() > longestNote) {
        throw badInput("the note is longer than the limit of " + std::to_string(longestNote) + " bytes",
                       "Shorten it.");
    }
    Services& services = in.supervisor.services();
    const std::size_t released = services.approvals.answer(in.params["approval"].str(),
                                                           {.verdict = *verdict,
                                                            .by = in.connection.identity,
                                                            .note = in.params["note"].str(),
                                                            .forRun = scope == "run"},
                                                           in.params["digest"].str());
    services.ledger.flush([call = in.call, released](const std::string& failure, std::int64_t /*seq*/) {
        failure.empty()
            ? call.reply(Json::object({{"released", released}}))
            : call.fail(refused("the request was denied, since no receipt can be stored: " + failure,
                                "Free some disk space."));
    });
}

} // namespace

MethodTable controlMethods() {
    using In = const Invocation&;
    return {
        {"subscribe",
         [](In in) {
             in.connection.subscribed = true;
             in.call.reply(Json::object({{"runs", in.supervisor.records()},
                                         {"approvals", in.supervisor.services().approvals.toJson()}}));
         }},
        {"catalog", [](In in) { in.call.reply(catalog(environmentFromJson(in.params["env"]))); }},
        {"doctor",
         [](In in) {
             in.call.reply(doctor(in.supervisor.services().paths, environmentFromJson(in.params["env"])));
         }},
        {"run.start", startRun},
        {"demo.start", startDemo},
        {"run.list",
         [](In in) {
             in.call.reply(Json::object({{"runs", in.supervisor.records()}}));
         }},
        {"run.get", [](In in) { in.call.reply(in.run().record()); }},
        {"run.pause", [](In in) { in.run().pause(in.connection.identity, replyWithRun(in.call, in.run())); }},
        {"run.resume",
         [](In in) { in.run().resume(in.connection.identity, replyWithRun(in.call, in.run())); }},
        {"run.wait", waitForRun},
        {"run.stop",
         [](In in) {
             in.run().stop(in.connection.identity);
             waitForRun(in);
         }},
        {"run.stopAll",
         [](In in) {
             in.supervisor.stopAll(in.connection.identity, [call = in.call](const Json& runs) {
                 call.reply(Json::object({{"runs", runs}}));
             });
         }},
        {"approval.list",
         [](In in) {
             in.call.reply(Json::object({{"approvals", in.supervisor.services().approvals.toJson()}}));
         }},
        {"approval.answer", answerApproval},
        {"daemon.stop",
         [](In in) { in.server.shutDown(in.connection.identity, [call = in.call] { call.reply(); }); }},
    };
}

} // namespace nodgate::server
