#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int rewindRun(const Arguments& arguments) {
    const Json params = about(arguments.operands[0])
                            .set("checkpoint", arguments.operands[1])
                            .set("env", rpc::environmentToJson());
    const Json result = connect().call("run.rewind", params).head;
    tellWarnings(result);
    print("Rewound. To undo it, rewind to checkpoint " + result["undo"].str() + ".\n");
    return 0;
}

const bool rewindVerb =
    add({"rewind", "RUN CHECKPOINT", "Put a run's files back as they were", {}, rewindRun});

} // namespace
} // namespace nodgate::cli
