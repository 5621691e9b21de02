// The guard of `nodgate mcp wrap`. Descriptor 4 leads to the MCP client, and 5 to the server.

#include "app/mcp/relay.h"
#include "runtimes/confine/worker.h"

int main() {
    using namespace nodgate;
    rpc::Channel daemon{Fd(rpc::inheritedChannel)};
    try {
        confine::confineWorker({});
        if (const auto settings = daemon.receive()) {
            wrap::Relay(daemon, settings->head, Fd(rpc::inheritedChannel + 1), Fd(rpc::inheritedChannel + 2))
                .run();
            daemon.send(Json::object({{"type", "farewell"}}));
        }
        return 0;
    } catch (const std::exception& error) {
        try {
            daemon.send(Json::object({{"type", "failed"}, {"error", rpc::errorToJson(error)}}));
        } catch (const Error&) { // The daemon has gone, so there is nobody to tell.
        }
        return 1;
    }
}
