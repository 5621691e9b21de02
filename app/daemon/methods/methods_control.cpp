// Steering runs.

#include "app/daemon/environment.h"
#include "app/daemon/methods/methods.h"
#include "app/daemon/planning/doctor.h"

namespace nodgate::server {
namespace {

Outcome replyWithRun(const Call& call, const Run& run) {
    return [call, &run](const Failure& failure) { call.finish(failure, run.record()); };
}

void waitForRun(const Invocation& in) {
    Run& run = in.run();
    run.whenFinished([call = in.call, &run] { call.reply(run.record()); });
}

/// Its trials take a second or so, which live runs must not wait for.
void examineMachine(const Invocation& in) {
    workAside([paths = in.supervisor.services().paths,
               environment = environmentFromJson(in.params["env"])] { return doctor(paths, environment); },
              in.call.finisher());
}

} // namespace

MethodTable controlMethods() {
    using In = const Invocation&;
    return {
        {"subscribe",
         [](In in) {
             in.connection.subscribed = true;
             Json state = Json::object();
             if (!in.params["brief"].boolean()) {
                 state.set("runs", in.supervisor.records())
                     .set("workflows", in.supervisor.workflows().records());
             }
             state.set("approvals", in.supervisor.services().approvals.toJson());
             in.call.reply(std::move(state));
         }},
        {"catalog",
         [](In in) {
             in.call.reply(catalog(in.supervisor.services().paths, environmentFromJson(in.params["env"])));
         }},
        {"doctor", examineMachine},
        {"run.list",
         [](In in) {
             in.call.reply(Json::object({{"runs", in.supervisor.records()}}));
         }},
        {"run.get", [](In in) { in.call.reply(in.run().record()); }},
        {"run.pause",
         [](In in) { in.run().pause(in.connection.identity, "Paused", replyWithRun(in.call, in.run())); }},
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
        {"daemon.stop",
         [](In in) { in.server.shutDown(in.connection.identity, [call = in.call] { call.reply(); }); }},
    };
}

} // namespace nodgate::server
