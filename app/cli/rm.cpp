#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int removeRun(const Arguments& arguments) {
    connect().call("run.remove", about(arguments.operands[0])
                                     .set("force", arguments.has("force"))
                                     .set("env", rpc::environmentToJson()));
    return 0;
}

const bool rmVerb = add({"rm",
                         "RUN",
                         "Delete a run's workspace and evidence",
                         {{"force", nullptr, "Even where it runs, or has unlanded work", 'f'}},
                         removeRun});

} // namespace
} // namespace nodgate::cli
