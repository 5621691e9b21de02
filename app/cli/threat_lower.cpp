#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int lowerThreat(const Arguments& arguments) {
    if (const Json run = connect().call("run.lowerThreat", about(arguments.operands[0])).head;
        run["state"].str() == "paused") {
        tell("the run is still paused; `nodgate resume " + run["id"].str() + "` continues it.");
    }
    return 0;
}

const bool threatLowerVerb =
    add({"threat lower", "RUN", "Put a run's threat level back to normal", {}, lowerThreat});

} // namespace
} // namespace nodgate::cli
