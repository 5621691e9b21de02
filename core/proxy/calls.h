#pragma once

#include "core/http/message.h"
#include "core/proxy/failure.h"

// policy::decide() finds and judges the MCP and A2A messages in any traffic. The gate needs to know
// them only to name them, to read their replies whole, and to refuse them in their own terms.

namespace nodgate::proxy {

/// What a request and its reply speak.
enum class Talk { Plain, Mcp, A2a };

struct Calls {
    Talk talk = Talk::Plain;
    Json messages; ///< One, a batch, or null.

    /// Such as "tools/call read_file".
    std::string names() const;
};

Calls callsIn(const HttpRequest& request);
/// Null where the text is not JSON-RPC.
Json rpcMessagesIn(std::string_view text);

/// JSON-RPC errors for the messages that have an id and, as `requests` says, a method or none.
/// Empty where there is no such message.
std::string errorsFor(const Json& messages, bool requests, const Failure& failure);
/// A whole reply that refuses the request, as an MCP server would where that is what its client reads.
std::string refusalOf(const HttpRequest& request, const Failure& failure, const Manner& manner);

} // namespace nodgate::proxy
