#pragma once

#include "app/cli/mcp_tools.h"
#include "core/toolserver/session.h"

#include <list>
#include <mutex>
#include <thread>

namespace nodgate::cli {

/// The tool calls under way, each on a thread and a connection of its own, so that one that waits holds
/// up no other. Its end waits for them.
class ToolCalls {
public:
    explicit ToolCalls(const Allowance& allowance) : m_allowance(allowance) {}

    void start(const UserTool& tool, const toolserver::Step& step);
    /// It gets no answer.
    void cancel(const Json& id);
    /// Writes a whole line to standard output.
    void reply(const std::string& line);

private:
    struct Running {
        Json id;
        Fd daemon; ///< Shut down to wake its thread.
        bool cancelled = false;
        bool done = false;
        std::jthread thread;
    };

    Json perform(Running& running, const UserTool& tool, const Json& arguments);

    const Allowance& m_allowance;
    std::mutex m_state;
    std::mutex m_output;
    std::list<Running> m_running;
};

} // namespace nodgate::cli
