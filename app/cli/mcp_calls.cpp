#include "app/cli/mcp_calls.h"

#include "app/cli/session.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace nodgate::cli {

void ToolCalls::start(const UserTool& tool, const toolserver::Step& step) {
    constexpr std::size_t mostCalls = 32;
    const std::scoped_lock lock(m_state);
    m_running.remove_if([](const Running& running) { return running.done; });
    if (m_running.size() >= mostCalls) {
        reply(toolserver::failureLine(
            step.id, refused(std::to_string(mostCalls) + " calls are under way", "Wait for one to end.")));
        return;
    }
    Running& running = m_running.emplace_back(step.id);
    running.thread = std::jthread([this, &running, &tool, arguments = step.arguments] {
        std::string line;
        try {
            line = toolserver::resultLine(running.id, perform(running, tool, arguments));
        } catch (const std::exception& error) {
            line = toolserver::failureLine(running.id, asError(error));
        }
        const std::scoped_lock ending(m_state);
        running.done = true;
        running.daemon.reset();
        if (!running.cancelled) {
            reply(line);
        }
    });
}

Json ToolCalls::perform(Running& running, const UserTool& tool, const Json& arguments) {
    rpc::Client daemon = connect("mcp");
    {
        const std::scoped_lock lock(m_state);
        if (running.cancelled) {
            return {};
        }
        running.daemon.reset(::fcntl(daemon.fd(), F_DUPFD_CLOEXEC, 0));
    }
    return tool.run({daemon, m_allowance, arguments});
}

void ToolCalls::cancel(const Json& id) {
    const std::scoped_lock lock(m_state);
    for (Running& running : m_running) {
        if (running.id == id) {
            running.cancelled = true;
            ::shutdown(running.daemon.get(), SHUT_RDWR);
        }
    }
}

void ToolCalls::reply(const std::string& line) {
    const std::scoped_lock lock(m_output);
    try {
        writeAll(STDOUT_FILENO, line);
    } catch (const Error&) {
        std::_Exit(0); // The client has gone.
    }
}

} // namespace nodgate::cli
