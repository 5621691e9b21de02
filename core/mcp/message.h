#pragma once

#include "core/base/json.h"

/// Reads and inspects Model Context Protocol traffic: docs/mcp.md. Nothing here decides or acts.
namespace nodgate::mcp {

/// Of one line or body.
constexpr std::size_t maxMessageBytes = 64 << 20;
constexpr std::size_t maxBatch = 1024;

/// One JSON-RPC message. A response's kind comes from its shape, since its request may be unknown.
struct Message {
    enum class Kind {
        ToolCall,     ///< tools/call
        ResourceRead, ///< resources/read and resources/subscribe
        PromptGet,    ///< prompts/get
        Sampling,     ///< sampling/createMessage
        Elicitation,  ///< elicitation/create
        Request,      ///< Any other request.
        Notification,
        Initialized, ///< The answer to initialize, with the server's instructions.
        ToolList,
        Listing, ///< Of resources, resource templates or prompts.
        ToolResult,
        Resource,
        Prompt,
        Result, ///< Any other result.
        Error,
        Unreadable,
    };

    Kind kind = Kind::Unreadable;
    Json json;           ///< The whole message; null where the text was not JSON.
    std::string problem; ///< Why it is Unreadable.

    const Json& id() const { return json["id"]; }
    const std::string& method() const { return json["method"].str(); }
    const Json& params() const { return json["params"]; }
    const Json& result() const { return json["result"]; }
    /// The tool or prompt that is called, or the resource's URI.
    const std::string& name() const;
    const Json& arguments() const { return params()["arguments"]; }
    const Json::Array& tools() const { return result()["tools"].items(); }

    bool isResponse() const { return kind >= Kind::Initialized && kind <= Kind::Error; }
    /// Whether it waits for a response, so that refusing it needs one.
    bool wantsResponse() const { return json.has("method") && json.has("id"); }
};

/// One message, or each of a batch. Never throws and is never empty: what cannot be read, an empty
/// batch included, is Unreadable.
std::vector<Message> parseMessages(std::string_view text);
std::vector<Message> readMessages(const Json& value);

} // namespace nodgate::mcp
