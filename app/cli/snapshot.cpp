#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int takeSnapshot(const Arguments& arguments) {
    const Json params = about(arguments.operands[0]).set("env", rpc::environmentToJson());
    print(connect().call("run.snapshot", params).head["snapshot"].str() + "\n");
    return 0;
}

const bool snapshotVerb =
    add({"snapshot", "RUN", "Save a hosted run's machine, and print a name to start from", {}, takeSnapshot});

} // namespace
} // namespace nodgate::cli
