// The guard of a run's browser. Descriptor 4 is the gate's listening socket, by which it knows the run's
// sandbox, and 5 leads to Chromium.
//
// nodgate-browser beside COMMAND... runs a command in the network of the socket on descriptor 6.

#include "app/browser/guard.h"
#include "app/browser/neighbour.h"
#include "app/browser/remote.h"
#include "runtimes/browser/browser.h"
#include "runtimes/dialing/access.h"

#include <unistd.h>

#include <cstdio>

namespace nodgate::browser {
namespace {

int runBeside(char** command) {
    try {
        joinNetworkOf(Fd(6).get());
        ::execv(command[0], command);
        throw systemError(std::string("cannot run ") + command[0]);
    } catch (const Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}

void serve(rpc::Channel& daemon, const Json& settings) {
    Fd gate(rpc::inheritedChannel + 1);
    Fd listener = listenBeside(gate.get(), runtime::devToolsPort);
    if (const std::string& address = settings["remote"].str(); !address.empty()) {
        gate.reset();
        confine::confineWorker(dialing::neededAccess());
        std::unique_ptr<Wire> wire = connectToRemote(address, settings["route"]);
        confine::confineWorker({}); // From here on it opens nothing.
        Guard(daemon, settings, std::move(listener), std::move(wire), nullptr).run();
        return;
    }
    Files files(rootBeside(gate.get()), settings["folder"].str());
    gate.reset();
    confine::confineWorker({.files = {.write = files.reach()}});
    Guard(daemon, settings, std::move(listener), std::make_unique<Wire>(Fd(rpc::inheritedChannel + 2)),
          &files)
        .run();
}

} // namespace
} // namespace nodgate::browser

int main(int argc, char** argv) {
    using namespace nodgate;
    if (argc > 2 && std::string_view(argv[1]) == "beside") {
        return browser::runBeside(argv + 2);
    }
    rpc::Channel daemon{Fd(rpc::inheritedChannel)};
    try {
        if (const auto settings = daemon.receive()) {
            browser::serve(daemon, settings->head);
        }
        return 0;
    } catch (const std::exception& error) {
        try {
            daemon.send(Json::object({{"type", "failed"}, {"error", rpc::errorToJson(error)}}));
        } catch (const Error&) {
            std::fputs("nodgate-browser is started by nodgate's daemon. Use `nodgate run`.\n", stderr);
        }
        return 1;
    }
}
