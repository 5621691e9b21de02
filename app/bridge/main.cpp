#include "app/bridge/bridge.h"
#include "runtimes/confine/worker.h"

#include <cstdio>

int main() {
    using namespace nodgate;
    if (!isSocket(rpc::inheritedChannel)) {
        std::fputs("nodgate-bridge is started by nodgate's daemon, for a remote run.\n", stderr);
        return static_cast<int>(Error::Kind::BadInput);
    }
    raiseDescriptorLimit();
    try {
        confine::confineWorker({.network = true});
        bridge::Bridge(Fd(rpc::inheritedChannel), Fd(rpc::inheritedChannel + 1)).run();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "nodgate-bridge: %s\n", describe(error).c_str());
        return 1;
    }
}
