#include "app/bridge/bridge.h"
#include "runtimes/confine/worker.h"

#include <sys/resource.h>
#include <sys/stat.h>

#include <cstdio>

int main() {
    using namespace nodgate;
    struct stat channel {};
    if (::fstat(rpc::inheritedChannel, &channel) != 0 || !S_ISSOCK(channel.st_mode)) {
        std::fputs("nodgate-bridge is started by nodgate's daemon, for a remote run.\n", stderr);
        return static_cast<int>(Error::Kind::BadInput);
    }
    if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        ::setrlimit(RLIMIT_NOFILE, &files);
    }
    try {
        confine::confineWorker({.network = true});
        bridge::Bridge(Fd(rpc::inheritedChannel), Fd(rpc::inheritedChannel + 1)).run();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "nodgate-bridge: %s\n", describe(error).c_str());
        return 1;
    }
}
