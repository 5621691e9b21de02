#include "app/screen/worker.h"
#include "runtimes/confine/worker.h"

#include <cstdio>

int main() {
    using namespace nodgate;
    if (!isSocket(rpc::inheritedChannel)) {
        std::fputs(
            "nodgate-screen is started by nodgate's daemon. To see a screen, run `nodgate screen RUN`.\n",
            stderr);
        return static_cast<int>(Error::Kind::BadInput);
    }
    try {
        confine::confineWorker({});
        ScreenWorker(Fd(rpc::inheritedChannel)).run();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "nodgate-screen: %s\n", describe(error).c_str());
        return 1;
    }
}
