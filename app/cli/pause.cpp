#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int pauseRun(const Arguments& arguments) {
    connect().call("run.pause", about(arguments.operands[0]));
    return 0;
}

const bool pauseVerb = add({"pause", "RUN", "Freeze every process of a run", {}, pauseRun});

} // namespace
} // namespace nodgate::cli
