#include "app/cli/attachment.h"

namespace nodgate::cli {
namespace {

int attachToRun(const Arguments& arguments) {
    rpc::Client daemon = connect();
    return attach(daemon, daemon.call("run.get", about(arguments.operands[0])).head, Role::Visitor);
}

const bool attachVerb =
    add({"attach", "RUN", "Watch and type in a run's terminal; Ctrl-] leaves", {}, attachToRun});

} // namespace
} // namespace nodgate::cli
