// nodgate-broker: one job with the user's keyring or with a login file. Both may block, so neither is
// the daemon's.

#include "app/broker/keyring.h"
#include "app/broker/refresh.h"
#include "core/base/error.h"
#include "core/rpc/channel.h"

#include <sys/prctl.h>

#include <csignal>
#include <cstdio>

using namespace nodgate;

namespace {

Json answer(const Json& job) {
    try {
        return (job["type"].str() == "login" ? broker::loginJob(job) : broker::keyringJob(job))
            .set("type", "done");
    } catch (const std::exception& error) {
        return Json::object({{"type", "failed"}, {"error", rpc::errorToJson(error)}});
    }
}

} // namespace

int main() {
    ::prctl(PR_SET_DUMPABLE, 0);
    std::signal(SIGPIPE, SIG_IGN);
    try {
        rpc::Channel channel{Fd(rpc::inheritedChannel)};
        if (const std::optional<rpc::Message> job = channel.receive()) {
            channel.send(answer(job->head));
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "nodgate-broker is started by the daemon: %s\n", describe(error).c_str());
        return 1;
    }
}
