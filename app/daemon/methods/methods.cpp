#include "app/daemon/methods/methods.h"

namespace nodgate::server {

void inTurn(Run& run, const Call& call, const Task& task) {
    run.turns().take([&run, call, task](const loop::Turns::Turn& turn) {
        call.attempt([&] {
            if (!run.listed()) {
                throw refused("run " + run.id() + " has been removed");
            }
            task(run, call.holding(turn));
        });
    });
}

void Invocation::inTurn(const Task& task) const {
    nodgate::server::inTurn(run(), call, task);
}

void Invocation::requirePerson() const {
    if (supervisor.isAgentProcess(connection.pid)) {
        throw refused("a run cannot answer approvals, see or revoke grants, or start, land or remove runs",
                      "Do that from outside the run.");
    }
    if (connection.stranger) {
        throw refused("the API's caller is not a process of yours that can be seen, so it may be an agent",
                      "Call it directly and as the same user, with no proxy, tunnel or container between.");
    }
}

void dispatch(const std::string& method, const Invocation& invocation) {
    static const MethodTable all = [] {
        MethodTable table = controlMethods();
        table.merge(apiMethods());
        table.merge(approvalMethods());
        table.merge(browserMethods());
        table.merge(evidenceMethods());
        table.merge(firewallMethods());
        table.merge(outboxMethods());
        table.merge(identityMethods());
        table.merge(keyMethods());
        table.merge(reviewMethods());
        table.merge(snapshotMethods());
        table.merge(secretMethods());
        table.merge(skillMethods());
        table.merge(startMethods());
        table.merge(storageMethods());
        table.merge(terminalMethods());
        table.merge(usageMethods());
        table.merge(workflowMethods());
        return table;
    }();
    const auto found = all.find(method);
    if (found == all.end()) {
        throw badInput("the running daemon has no method \"" + method + "\"",
                       "It may be older than this program: `nodgate daemon stop` ends it.");
    }
    found->second(invocation);
}

} // namespace nodgate::server
