// nodgate-api serves docs/api.md. The daemon starts it, with the listening socket as descriptor 4.

#include "app/api/server.h"
#include "core/rpc/channel.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

int main() {
    using namespace nodgate;
    ::prctl(PR_SET_DUMPABLE, 0); // Its environment holds the user's keys.
    std::signal(SIGPIPE, SIG_IGN);
    rpc::Channel daemon{Fd(rpc::inheritedChannel)};
    try {
        const auto request = daemon.receive();
        if (!request) {
            throw refused("nodgate-api is started by `nodgate api start`");
        }
        const Json& given = request->head;
        api::Server server({{given["data"].str(), given["config"].str()}, given["cwd"].str()},
                           Fd(rpc::inheritedChannel + 1));
        daemon.send(Json::object({{"type", "ready"}, {"pid", ::getpid()}}));
        server.serveUntilClosed(daemon.fd());
        ::_exit(0); // Without waiting for the connections' threads.
    } catch (const std::exception& error) {
        std::fputs((describe(error) + "\n").c_str(), stderr);
        return 2;
    }
}
