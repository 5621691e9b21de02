#include "app/cli/session.h"
#include "core/rpc/control_socket.h"
#include "core/rpc/release.h"

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

namespace nodgate::cli {
namespace {

/// Null where none runs.
Json runningDaemon() {
    Fd socket = rpc::connectToDaemon(Paths::fromEnvironment());
    return socket ? rpc::probeDaemon(std::move(socket)) : Json();
}

int startDaemon(const Arguments& /*arguments*/) {
    connect();
    return 0;
}

int printDaemonStatus(const Arguments& arguments) {
    const Json daemon = runningDaemon();
    if (daemon.isNull()) {
        print(arguments.has("json") ? Json::object({{"pid", nullptr}}).dump() + "\n" : "Not running.\n");
        return 1;
    }
    const Json release = rpc::releaseCheck(daemon);
    const bool current = release["ok"].boolean();
    if (arguments.has("json")) {
        const Json status = Json::object({{"pid", daemon["pid"]},
                                          {"version", daemon["version"]},
                                          {"protocol", daemon["protocol"]},
                                          {"compatible", !release["required"].boolean()},
                                          {"current", current},
                                          {"problem", current ? Json("") : release["detail"]},
                                          {"remedy", release["remedy"]}});
        print(status.dump() + "\n");
        return 0;
    }
    print(daemon["pid"].isNull() ? "Running.\n" : "Running as process " + daemon["pid"].dump() + ".\n");
    if (!current) {
        tell(release["detail"].str() + "\n  " + release["remedy"].str());
    }
    return 0;
}

int stopDaemon(const Arguments& /*arguments*/) {
    const Json daemon = runningDaemon();
    if (daemon.isNull()) {
        return 0;
    }
    const auto pid = static_cast<pid_t>(daemon["pid"].integer());
    const Fd process(static_cast<int>(::syscall(SYS_pidfd_open, pid, 0)));
    pollfd ended{process.get(), POLLIN, 0};
    if (daemon["protocol"].integer() == rpc::protocolVersion) {
        if (Fd socket = rpc::connectToDaemon(Paths::fromEnvironment())) {
            rpc::Client(std::move(socket), "cli").call("daemon.stop");
        }
        // It closes the database after its reply.
        ::poll(&ended, 1, process ? 30'000 : 0);
        return 0;
    }
    // Every release seals its runs on SIGTERM, as it does for daemon.stop.
    const bool gone = !process && errno == ESRCH;
    if (!gone && (!process || ::syscall(SYS_pidfd_send_signal, process.get(), SIGTERM, nullptr, 0) != 0 ||
                  ::poll(&ended, 1, 120'000) <= 0)) {
        throw refused("the daemon does not speak this program's protocol, and SIGTERM has not ended it",
                      "End the nodgate-daemon process yourself. The next daemon seals its runs.");
    }
    return 0;
}

const bool daemonStartVerb =
    add({"daemon start", "", "Start the daemon now; other commands do so when needed", {}, startDaemon});
const bool daemonStatusVerb = add({"daemon status",
                                   "",
                                   "Say whether the daemon runs, and is of this release",
                                   {jsonOption},
                                   printDaemonStatus});
const bool daemonStopVerb =
    add({"daemon stop", "", "Stop and seal every run, then end the daemon", {}, stopDaemon});

} // namespace
} // namespace nodgate::cli
