#include "app/cli/session.h"
#include "core/rpc/control_socket.h"

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace nodgate::cli {
namespace {

std::optional<rpc::Client> runningDaemon() {
    Fd socket = rpc::connectToDaemon(Paths::fromEnvironment());
    return socket ? std::optional(rpc::Client(std::move(socket), "cli")) : std::nullopt;
}

int startDaemon(const Arguments& /*arguments*/) {
    connect();
    return 0;
}

int printDaemonStatus(const Arguments& arguments) {
    const auto daemon = runningDaemon();
    if (arguments.has("json")) {
        print(Json::object({{"pid", daemon ? Json(daemon->daemonPid()) : Json()}}).dump() + "\n");
    } else {
        print(daemon ? "Running as process " + std::to_string(daemon->daemonPid()) + ".\n"
                     : "Not running.\n");
    }
    return daemon ? 0 : 1;
}

int stopDaemon(const Arguments& /*arguments*/) {
    if (auto daemon = runningDaemon()) {
        const Fd process(
            static_cast<int>(::syscall(SYS_pidfd_open, static_cast<pid_t>(daemon->daemonPid()), 0)));
        daemon->call("daemon.stop");
        // It closes the database after its reply.
        pollfd ended{process.get(), POLLIN, 0};
        ::poll(&ended, 1, process ? 30'000 : 0);
    }
    return 0;
}

const bool daemonStartVerb =
    add({"daemon start", "", "Start the daemon now; other commands do so when needed", {}, startDaemon});
const bool daemonStatusVerb =
    add({"daemon status", "", "Say whether the daemon runs", {jsonOption}, printDaemonStatus});
const bool daemonStopVerb =
    add({"daemon stop", "", "Stop and seal every run, then end the daemon", {}, stopDaemon});

} // namespace
} // namespace nodgate::cli
