#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int waitForRun(const Arguments& arguments) {
    rpc::Client daemon = connect();
    return awaitStatus(daemon, arguments.operands[0]);
}

const bool waitVerb = add({"wait", "RUN", "Wait for a run to end, and exit with its status", {}, waitForRun});

} // namespace
} // namespace nodgate::cli
