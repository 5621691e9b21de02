// Switching the REST API on and off, and whom it speaks for.

#include "app/daemon/methods/methods.h"
#include "core/apitoken/token.h"
#include "runtimes/process/tree.h"

#include <csignal>
#include <unistd.h>

namespace nodgate::server {
namespace {

void startApi(const Invocation& in) {
    Fd tie = in.connection.link->takeAttached();
    in.requirePerson();
    ApiProcess& api = in.server.api();
    api.start(in.params, std::move(tie),
              [call = in.call, &api](const Failure& failure) { call.finish(failure, api.status()); });
}

void stopApi(const Invocation& in) {
    in.server.api().stop();
    in.call.reply(in.server.api().status());
}

void giveApiToken(const Invocation& in) {
    in.requirePerson();
    const api::Token token(in.supervisor.services().paths);
    in.call.reply(
        Json::object({{"token", in.params["rotate"].boolean() ? token.rotate() : token.readOrMake()},
                      {"token_file", token.file().string()}}));
}

/// From here on the connection has no more rights than the process `pid`, and never gains any by it.
/// A process that cannot be seen, or has ended, could be anyone's.
void actForProcess(const Invocation& in) {
    in.requirePerson();
    const auto pid = static_cast<pid_t>(in.params["pid"].integer());
    if (pid > 0 && in.supervisor.isAgentProcess(pid)) {
        in.connection.pid = pid;
        in.connection.stranger = true;
    } else if (pid <= 0 || runtime::isDescendant(pid, ::getpid()) || ::kill(pid, 0) != 0) {
        in.connection.stranger = true;
    }
    std::string refusal;
    try {
        in.requirePerson();
    } catch (const Error& error) {
        refusal = error.what();
    }
    in.call.reply(Json::object({{"refusal", refusal}}));
}

} // namespace

MethodTable apiMethods() {
    return {{"api.start", startApi},
            {"api.stop", stopApi},
            {"api.status", [](const Invocation& in) { in.call.reply(in.server.api().status()); }},
            {"api.token", giveApiToken},
            {"api.actFor", actForProcess}};
}

} // namespace nodgate::server
