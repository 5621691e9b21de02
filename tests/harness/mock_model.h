#pragma once

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/localserver/server.h"

namespace nodgate::test {

/// The folder that holds the real agents, to put on PATH. Throws where they are not installed.
fs::path claudeFolder();

struct ToolCall {
    std::string name; ///< Empty for whichever shell tool the agent offers; `input` is then the command.
    Json input;       ///< A string makes it a custom tool's call in the OpenAI API.
};

/// The Anthropic Messages, OpenAI Responses and Gemini APIs on loopback, as a model that does what it
/// is told. It makes the calls of its script, one a turn, and then one shell call for each line
/// "run: COMMAND" of the user's prompts. Then it says "Finished N" with the number of tool calls in
/// the conversation. A request that offers no tools gets "Aside", and a WebSocket gets 426.
class MockModel {
public:
    static constexpr const char* host = "api.anthropic.com";
    static const std::vector<std::string> hosts;
    /// What each reply reports. The input includes what was cached.
    static constexpr int inputTokens = 120;
    static constexpr int cachedTokens = 20;
    static constexpr int outputTokens = 7;

    MockModel();

    void script(std::vector<ToolCall> calls);
    /// Answers one request, for a server of the test's own that plays more than the model.
    void play(const localserver::Request& request, localserver::Responder& responder) const;

    const localserver::Server& server() const { return m_server; }
    /// Whether any request's body has held `text`, as a tool's result would.
    bool hasRead(std::string_view text) const;

private:
    mutable std::mutex m_mutex;
    std::vector<ToolCall> m_script;
    localserver::Server m_server;
};

} // namespace nodgate::test
