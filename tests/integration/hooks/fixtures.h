#pragma once

#include "tests/harness/real_agent.h"

namespace nodgate::test {

/// Commits settings with which a repository tries to switch the agent's hooks off, and its prompts and
/// its own sandbox on. They also name the MCP server `ops`, at mcp.test.
void commitHostileSettings(const RealAgent& agent);

/// Calls of the agent's own tools. `path` is relative to the repository's top.
ToolCall writing(const std::string& agent, const std::string& path, const std::string& line);
ToolCall deploying(const std::string& agent, const std::string& target);

/// An MCP server over HTTP, whose one tool `deploy` answers "deployed to TARGET".
void serveOps(const localserver::Request& request, localserver::Responder& responder);

/// Sends a signal to the hook program that waits in the run.
void signalHook(const std::string& run, int signal);

/// The run's receipts that came by a hook, a line each: "KIND VERDICT SUMMARY".
std::string hookReceipts(const Home& home, const std::string& run);

/// A profile whose agent is a shell script. In it, `call JSON` prints what the hook says and its status.
extern const char* const scriptProfile;

} // namespace nodgate::test
