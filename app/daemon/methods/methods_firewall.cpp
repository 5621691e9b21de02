// Changing what a live run may do.

#include "app/daemon/environment.h"
#include "app/daemon/methods/methods.h"

namespace nodgate::server {
namespace {

void setPolicy(const Invocation& in) {
    in.requirePerson();
    in.inTurn([params = in.params, by = in.connection.identity](Run& run, const Call& call) {
        Permissions next;
        next.load(params, environmentFromJson(params["env"]));
        GateSession& gate = run.execution().gate();
        std::vector<std::string> warnings =
            next.succeed(gate.permissions(), environmentFromJson(params["env"]));
        std::ranges::move(policy::warnings(next.policy), std::back_inserter(warnings));
        gate.changePolicy(std::move(next), by, [call, &run, warnings](const Failure& failure) {
            call.finish(failure, Json::object({{"policy_version", run.record()["policy_version"]},
                                               {"warnings", Json::strings(warnings)}}));
        });
    });
}

void lowerThreat(const Invocation& in) {
    in.requirePerson();
    Run& run = in.run();
    run.execution().gate().lowerThreat(
        in.connection.identity,
        [call = in.call, &run](const Failure& failure) { call.finish(failure, run.record()); });
}

} // namespace

MethodTable firewallMethods() {
    return {{"run.setPolicy", setPolicy},
            {"run.policy",
             [](const Invocation& in) {
                 in.call.reply(Json::object(), policy::canonicalText(storedPolicy(
                                                   in.supervisor.services().store, in.run().record())));
             }},
            {"run.lowerThreat", lowerThreat}};
}

} // namespace nodgate::server
