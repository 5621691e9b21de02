#include "app/cli/session.h"

#include <chrono>
#include <thread>

namespace nodgate::cli {
namespace {

int sendText(const Arguments& arguments) {
    rpc::Client daemon = connect();
    const Json run = about(arguments.operands[0]);
    daemon.call("terminal.write", run, arguments.operands[1]);
    // Agents take an Enter that comes together with text for part of a paste.
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    daemon.call("terminal.write", run, "\r");
    return 0;
}

const bool sendVerb = add({"send", "RUN TEXT", "Type TEXT and Enter in a run's terminal", {}, sendText});

} // namespace
} // namespace nodgate::cli
