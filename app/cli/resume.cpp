#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int resumeRun(const Arguments& arguments) {
    connect().call("run.resume", about(arguments.operands[0]));
    return 0;
}

const bool resumeVerb = add({"resume", "RUN", "Continue a paused run", {}, resumeRun});

} // namespace
} // namespace nodgate::cli
