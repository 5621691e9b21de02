// The far end of a remote run: docs/remote.md.
//
// nodgate-far start|attach FOLDER reads the run's token, hands its standard input and output to the run's
// keeper, and waits while that uses them. `start` first leaves a new keeper behind, in place of any other.

#include "core/rpc/unix_socket.h"
#include "runtimes/far/far.h"
#include "runtimes/far/keeper.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

namespace nodgate::far {
namespace {

/// No further, since the tunnel's bytes follow.
std::string readToken() {
    std::string token(tokenLength, '\0');
    for (std::size_t have = 0; have < token.size();) {
        const ssize_t count = ::read(STDIN_FILENO, &token[have], token.size() - have);
        if (count <= 0) {
            throw cannotStart("the link closed before the run's token came");
        }
        have += static_cast<std::size_t>(count);
    }
    return token;
}

void leaveKeeper(const std::string& token) {
    if (rpc::Channel earlier(rpc::connectAtOnceTo(keeperSocket)); earlier.fd() >= 0) {
        earlier.send(Json::object({{"token", token}, {"leave", true}}));
        earlier.receive();
    }
    Fd door = rpc::listenAt(keeperSocket);
    const pid_t keeper = ::fork();
    if (keeper < 0) {
        throw systemError("cannot start the run's keeper");
    }
    if (keeper > 0) {
        return;
    }
    // It outlives this connection, so it must hold nothing that the connection would wait for.
    ::setsid();
    const int null = ::open("/dev/null", O_RDWR | O_CLOEXEC);
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        ::dup2(null, standard);
    }
    try {
        Keeper(token, std::move(door)).run();
    } catch (const std::exception&) { // The next connection finds no keeper, and says so.
    }
    ::_exit(0);
}

int attach(bool start, const char* folder) {
    const std::string token = readToken();
    const bool entered = ::chdir(folder) == 0;
    if (start && entered) {
        leaveKeeper(token);
    }
    rpc::Channel keeper(entered ? rpc::connectAtOnceTo(keeperSocket) : Fd());
    if (keeper.fd() < 0) {
        std::fputs(entered ? "the run's processes there have ended\n" : "the run's folder there is gone\n",
                   stderr);
        return goneStatus;
    }
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO}) {
        keeper.send(Json::object({{"token", token}}), {}, standard);
    }
    keeper.receive();
    return 0;
}

} // namespace
} // namespace nodgate::far

int main(int argc, char** argv) {
    using namespace nodgate;
    const std::string_view verb = argc == 3 ? argv[1] : "";
    if (verb != "start" && verb != "attach") {
        std::fputs("nodgate-far is started by nodgate's daemon, on the machine of a remote run.\n", stderr);
        return static_cast<int>(Error::Kind::BadInput);
    }
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGCHLD, SIG_DFL);
    ::closefrom(STDERR_FILENO + 1);
    ::umask(022);
    try {
        return far::attach(verb == "start", argv[2]);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", describe(error).c_str());
        return 1;
    }
}
