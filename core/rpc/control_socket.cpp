#include "core/rpc/control_socket.h"

#include "core/rpc/channel.h"
#include "core/rpc/unix_socket.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace nodgate::rpc {
namespace {

/// Starts the daemon in a session of its own, and returns the socket on which it reports.
Fd spawnDaemon(const Paths& paths, const fs::path& program) {
    auto [ours, theirs] = socketPair();
    const std::array<const char*, 4> arguments{program.c_str(), paths.data.c_str(), paths.config.c_str(),
                                               nullptr};
    const pid_t child = ::fork();
    if (child < 0) {
        throw systemError("cannot start the daemon");
    }
    if (child == 0) {
        if (::setsid() < 0 || ::fork() != 0) {
            ::_exit(0);
        }
        // The daemon outlives its starter, so it must hold none of the starter's pipes.
        const int report = ::fcntl(theirs.get(), F_DUPFD, inheritedChannel + 1);
        const int null = ::open("/dev/null", O_RDWR);
        for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
            ::dup2(null, standard);
        }
        ::dup2(report, inheritedChannel);
        ::closefrom(inheritedChannel + 1);
        ::execv(arguments[0], const_cast<char* const*>(arguments.data()));
        ::_exit(127);
    }
    while (::waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    return std::move(ours);
}

} // namespace

Fd listenOnControlSocket(const Paths& paths) {
    return listenAt(paths.socket());
}

Fd connectToDaemon(const Paths& paths) {
    Fd socket = connectTo(paths.socket());
    if (!socket) {
        if (errno == ENOENT || errno == ECONNREFUSED) {
            return {};
        }
        throw systemError("cannot connect to " + paths.socket().string());
    }
    // Clients send their environment, API keys included, so the listener must be the same user.
    ucred peer{};
    socklen_t size = sizeof peer;
    if (::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != ::geteuid()) {
        throw refused(paths.socket().string() + " belongs to another user's daemon",
                      "Set NODGATE_HOME to a directory of your own.");
    }
    return socket;
}

Fd connectOrStartDaemon(const Paths& paths, const fs::path& program) {
    const fs::path daemon = program.empty() ? siblingProgram("nodgate-daemon") : program;
    // Of daemons started together one wins the lock; the others report "busy" and leave.
    for (int attempt = 0; attempt < 300; ++attempt) {
        if (Fd socket = connectToDaemon(paths)) {
            return socket;
        }
        const auto report = Channel(spawnDaemon(paths, daemon)).receive();
        if (!report) {
            throw refused(daemon.string() + " ended as it started",
                          "Check that it is installed, and read " + paths.log().string() + ".");
        }
        if (report->head.has("error")) {
            throw errorFromJson(report->head["error"]);
        }
        if (report->head["busy"].boolean()) {
            ::usleep(50'000);
        }
    }
    throw refused("a daemon holds " + paths.lock().string() + " but does not answer",
                  "End that nodgate-daemon process and try again.");
}

} // namespace nodgate::rpc
