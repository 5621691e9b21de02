#include "core/rpc/release.h"

#include "core/base/files.h"
#include "core/rpc/channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace nodgate::rpc {
namespace {

constexpr const char* restartAdvice =
    "Run `nodgate daemon stop` once its runs are done, or now to stop and seal them. The next command "
    "starts the installed release.";

bool programWasReplaced() {
    std::error_code ignored;
    return fs::read_symlink("/proc/self/exe", ignored).native().ends_with(" (deleted)");
}

} // namespace

Error protocolMismatch(std::int64_t client, std::int64_t daemon) {
    const std::string figures = " (it speaks protocol " + std::to_string(daemon) + ", and this program " +
                                std::to_string(client) + ")";
    return daemon < client
               ? refused("the running daemon is older than this program" + figures, restartAdvice)
               : refused("the running daemon is newer than this program" + figures,
                         "Start this program again from the newer release, or upgrade it. To go back to "
                         "this release, run `nodgate daemon stop` first.");
}

void requireSameProtocol(const Json& greeting) {
    if (greeting["protocol"].integer() != protocolVersion) {
        throw protocolMismatch(protocolVersion, greeting["protocol"].integer());
    }
}

Json ownGreeting() {
    return Json::object({{"protocol", protocolVersion},
                         {"version", NODGATE_VERSION},
                         {"pid", ::getpid()},
                         {"replaced", programWasReplaced()}});
}

Json releaseCheck(const Json& greeting) {
    const std::string& version = greeting["version"].str();
    const bool usable = greeting["protocol"].integer() == protocolVersion;
    std::optional<Error> fault;
    if (!greeting.has("protocol")) {
        fault = refused("the running daemon does not answer this program's greeting", restartAdvice);
    } else if (!usable) {
        fault = protocolMismatch(protocolVersion, greeting["protocol"].integer());
    } else if (version != NODGATE_VERSION) {
        fault =
            refused("the running daemon is of release " + version + ", and this program of " NODGATE_VERSION,
                    restartAdvice);
    } else if (greeting["replaced"].boolean(true)) { // The first builds do not say.
        fault = refused("another build of nodgate was installed after the daemon started", restartAdvice);
    }
    return Json::object({{"name", "daemon"},
                         {"title", "Up-to-date daemon"},
                         {"ok", !fault},
                         {"required", !usable},
                         {"detail", fault ? fault->what() : "release " + version},
                         {"remedy", fault ? fault->remedy() : ""}});
}

Json probeDaemon(Fd socket) {
    constexpr int patienceMs = 15'000;
    ucred peer{};
    socklen_t size = sizeof peer;
    if (::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) {
        throw systemError("cannot tell which process the daemon is");
    }
    Json greeting = Json::object();
    try {
        Channel channel(std::move(socket));
        channel.send(
            Json::object({{"id", 1},
                          {"method", "hello"},
                          {"params", Json::object({{"protocol", protocolVersion}, {"client", "cli"}})}}));
        std::optional<Message> reply;
        for (pollfd ready{channel.fd(), POLLIN, 0};
             !reply && ::poll(&ready, 1, patienceMs) > 0 && channel.fill();) {
            reply = channel.buffered();
        }
        greeting = reply ? reply->head["result"] : greeting;
    } catch (const Error&) {
        // It frames its messages in some other way.
    }
    // Across process namespaces the kernel gives 0, and the daemon's own number means another process.
    return greeting.set("pid", peer.pid != 0 ? Json(peer.pid) : Json());
}

} // namespace nodgate::rpc
