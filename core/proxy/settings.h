#pragma once

#include "core/policy/policy.h"
#include "core/tracing/span.h"

#include <chrono>
#include <functional>

namespace nodgate::proxy {

/// What one run may cost. docs/limits.md lists these.
struct Limits {
    std::size_t bodyBytes = std::size_t{512} << 20;
    /// Of all the requests that are being read, held or sent.
    std::size_t bufferedBytes = std::size_t{1} << 30;
    /// Of a reply that is held or inflated, and of one event.
    std::size_t heldBytes = std::size_t{64} << 20;
    /// Of a WebSocket's message, and of a database client's.
    std::size_t messageBytes = std::size_t{64} << 20;
    std::size_t connections = 1024;
    /// For a client's handshake or request head, and for an upstream's connection and handshake.
    std::chrono::milliseconds greetingTime = std::chrono::seconds(30);
};

struct Secret {
    std::string env;
    std::string placeholder;
    std::string value;
    std::vector<std::string> hosts;
    std::vector<std::string> headers; ///< In lower case. With none, any that is made for a credential.
    bool renewable = false;           ///< The daemon may have another value once this one is refused.
    std::vector<std::string> former;  ///< Earlier values, which are still masked.

    /// Reads the member `secrets` of a message from the daemon.
    static std::vector<Secret> listFrom(const Json& message);
};

struct Canary {
    std::string name;
    std::string value;
};

/// Finds a name's addresses, best first, or throws. It may block, and runs on several threads.
using Resolver = std::function<std::vector<IpAddress>(const std::string& host)>;
std::vector<IpAddress> resolveWithSystem(const std::string& host);

struct Settings {
    policy::Policy policy;
    std::string trust; ///< Extra roots for upstream servers, as PEM text.
    std::vector<Secret> secrets;
    std::vector<Canary> canaries;
    Json pins; ///< By MCP server.
    bool narrowed = false;
    std::string token;  ///< The proxy password; empty for none.
    std::string caCert; ///< With caKey, the authority of the gate that this one replaces.
    std::string caKey;
    Json hookFormat;          ///< As in core/hooks/tool_call.h; null where the agent has no hooks.
    std::int64_t apiPort = 0; ///< That of the REST API on this machine; 0 for none.
    Limits limits;
    Resolver resolver = resolveWithSystem;
    Json broker;                        ///< For Brokerage.
    std::optional<tracing::Span> trace; ///< The run's.

    /// Reads the daemon's `configure` or `policy` message.
    static Settings fromJson(const Json& configure);
};

} // namespace nodgate::proxy
