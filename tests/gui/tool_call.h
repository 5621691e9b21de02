#pragma once

#include "tests/harness/home.h"

namespace nodgate::test {

/// An MCP client that calls the tool `post` through `nodgate mcp wrap`, with a made-up token in its
/// arguments, under a policy that asks about secrets. The server writes what it hears to `heard`.
class WrappedCall {
public:
    explicit WrappedCall(const Home& home) : heard(home.write("heard", "")) {
        const fs::path policy =
            home.write("tools.yaml", "tools: {default: allow}\ninspect: {secrets: ask}\n");
        Command wrap = home.command(
            {"mcp", "wrap", "--name", "chat", "--policy", policy, "--", "sh", "-c", "cat >\"$0\"", heard});
        const std::string text = std::string("Use ghp") + "_R8x2LqT7vNc4Zk9WbH3mYd6FsJ1pGu5AeK0o";
        const Json call = Json::object(
            {{"name", "post"}, {"arguments", Json::object({{"channel", "general"}, {"text", text}})}});
        wrap.input =
            Json::object({{"jsonrpc", "2.0"}, {"id", 1}, {"method", "tools/call"}, {"params", call}}).dump() +
            "\n";
        start(m_client, wrap);
        m_client.waitForBytesWritten();
    }
    WrappedCall(const WrappedCall&) = delete;
    WrappedCall& operator=(const WrappedCall&) = delete;
    ~WrappedCall() { finish(m_client); }

    const fs::path heard;

private:
    QProcess m_client;
};

} // namespace nodgate::test
