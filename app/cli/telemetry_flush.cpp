#include "app/cli/deliveries.h"
#include "core/base/clock.h"

#include <thread>

namespace nodgate::cli {
namespace {

int flushTelemetry(const Arguments& arguments) {
    rpc::Client daemon = connect();
    const std::int64_t began = nowMs();
    Json status = daemon.call("telemetry.flush").head;
    // Live runs go on making receipts, so it waits only for those that there are now.
    std::map<std::string, std::int64_t> goals;
    for (const Json& delivery : status["deliveries"].items()) {
        goals[delivery["name"].str()] = delivery["position"].integer() + delivery["backlog"].integer();
    }
    for (;; status = daemon.call("telemetry.status").head) {
        bool waits = false;
        bool failed = false;
        for (const Json& delivery : status["deliveries"].items()) {
            const bool erred = delivery["error_ms"].integer() >= began;
            failed = failed || erred;
            waits = waits || (!erred && delivery["backlog"].integer() > 0 &&
                              delivery["position"].integer() < goals[delivery["name"].str()]);
        }
        if (!waits) {
            printTelemetry(arguments, status);
            return failed ? 1 : 0;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
}

const bool telemetryFlushVerb = add({"telemetry flush",
                                     "",
                                     "Send the backlog now, and wait until it has gone or failed",
                                     {jsonOption},
                                     flushTelemetry});

} // namespace
} // namespace nodgate::cli
