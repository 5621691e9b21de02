#pragma once

#include "core/base/files.h"
#include "core/localserver/server.h"

namespace nodgate::test {

/// The folder that holds the real `claude`, to put on PATH. Throws where it is not installed.
fs::path claudeFolder();

/// The Anthropic Messages API on loopback, as a model that does what it is told. Each line
/// "run: COMMAND" of the user's prompts becomes one Bash tool call, in order. Then it says
/// "Finished N" with the number of tool calls in the conversation.
class MockModel {
public:
    static constexpr const char* host = "api.anthropic.com";

    MockModel();

    const localserver::Server& server() const { return m_server; }
    /// Whether any request's body has held `text`, as a tool's result would.
    bool hasRead(std::string_view text) const;

private:
    localserver::Server m_server;
};

} // namespace nodgate::test
