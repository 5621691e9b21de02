#include "app/cli/session.h"
#include "core/base/files.h"
#include "core/terminal/plain_text.h"

#include <array>
#include <csignal>
#include <poll.h>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>

namespace nodgate::cli {
namespace {

/// Copies until either side ends.
void pump(int from, int to) {
    std::array<char, 65536> buffer; // Filled by read().
    try {
        for (ssize_t count = 0; (count = ::read(from, buffer.data(), buffer.size())) != 0;) {
            if (count > 0) {
                writeAll(to, {buffer.data(), static_cast<std::size_t>(count)});
            } else if (pollfd readable{from, POLLIN, 0}; errno == EAGAIN) {
                ::poll(&readable, 1, -1);
            } else if (errno != EINTR) {
                return;
            }
        }
    } catch (const Error&) { // Nobody reads any more.
    }
}

/// This process only carries bytes: a confined worker of the daemon reads and judges them.
int wrapServer(const Arguments& arguments) {
    if (arguments.operands.empty()) {
        throw badInput("there is no server to wrap", "Usage: nodgate mcp wrap [--policy FILE] -- SERVER...");
    }
    std::signal(SIGPIPE, SIG_IGN);
    Json params = Json::object({{"command", Json::strings(arguments.operands)},
                                {"runtime", arguments.value("runtime", "host")},
                                {"unattended", arguments.has("unattended")},
                                {"audit", arguments.has("audit")},
                                {"cwd", fs::current_path().string()},
                                {"env", rpc::environmentToJson()}});
    for (const char* name : {"policy", "name", "image", "remote"}) {
        params.set(name, arguments.value(name));
    }
    for (const char* name : {"read", "write"}) {
        params.set(name, Json::strings(arguments.values(name)));
    }
    rpc::Client daemon = connectToStart();
    auto [ours, theirs] = socketPair();
    const Json run = daemon.call("mcp.wrap", params, {}, theirs.get()).head;
    theirs.reset();
    tellWarnings(run);

    // Never closed, since the first thread may wait for input until the process ends.
    const int guard = ours.release();
    std::thread([guard] {
        pump(STDIN_FILENO, guard);
        ::shutdown(guard, SHUT_WR);
    }).detach();
    const std::jthread replies([guard] { pump(guard, STDOUT_FILENO); });
    terminal::PlainText plain;
    readOutput(daemon, run["id"].str(), true,
               [&plain](std::string_view bytes) { std::fputs(plain.feed(bytes).c_str(), stderr); });
    return awaitStatus(daemon, run["id"].str());
}

const bool mcpWrapVerb =
    add({"mcp wrap",
         "[-- COMMAND...]",
         "Guard a stdio MCP server: give this as its command in your MCP client",
         {{"policy", "FILE|PRESET", "For its tools and its own network traffic; by default balanced"},
          {"name", "NAME", "What tool rules and pinned definitions call the server"},
          {"runtime", "NAME", "host (the default), sandbox, container or remote"},
          {"image", "IMAGE", "The container's image"},
          {"remote", "TARGET", "The other machine, like ssh://HOST"},
          {"read", "PATH", "Show a path in the sandbox, read-only; repeatable"},
          {"write", "PATH", "Show a path in the sandbox, writable; repeatable"},
          {"unattended", nullptr, "Deny whatever would ask"},
          {"audit", nullptr, "Record the policy's verdicts without enforcing them"}},
         wrapServer});

} // namespace
} // namespace nodgate::cli
