#include "app/cli/session.h"
#include "core/rpc/typing.h"

namespace nodgate::cli {
namespace {

int sendText(const Arguments& arguments) {
    rpc::Client daemon = connect();
    rpc::typeLine(daemon, arguments.operands[0], arguments.operands[1]);
    return 0;
}

const bool sendVerb = add({"send", "RUN TEXT", "Type TEXT and Enter in a run's terminal", {}, sendText});

} // namespace
} // namespace nodgate::cli
