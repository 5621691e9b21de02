#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int stopRuns(const Arguments& arguments) {
    if (arguments.has("all") != arguments.operands.empty()) {
        throw badInput("stop takes one run, or --all", "Usage: nodgate stop RUN, or nodgate stop --all");
    }
    if (arguments.has("all")) {
        connect().call("run.stopAll");
    } else {
        connect().call("run.stop", about(arguments.operands[0]));
    }
    return 0;
}

const bool stopVerb = add({"stop",
                           "[RUN]",
                           "End every process of a run and seal it",
                           {{"all", nullptr, "Stop every run"}},
                           stopRuns});

} // namespace
} // namespace nodgate::cli
