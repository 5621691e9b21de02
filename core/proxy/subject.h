#pragma once

#include "core/proxy/calls.h"
#include "core/proxy/commands/sender.h"
#include "core/proxy/concealer.h"
#include "core/proxy/judge.h"
#include "core/rpc/message.h"
#include "core/tracing/span.h"

namespace nodgate::proxy {

/// The request or connection that something belongs to, as the daemon may see it.
struct Subject {
    std::string method;
    std::string url;
    Endpoint endpoint;
    std::string realHost;    ///< Where it differs from the endpoint's, it holds a secret.
    std::int64_t parent = 0; ///< The id under which it was allowed; 0 until then.
    Talk talk = Talk::Plain;
    std::string calls; ///< The names of its MCP or A2A calls.
    std::vector<std::string> secrets;
    Sender sender;
    std::optional<tracing::Span> span; ///< Of a request of a traced run.

    /// A message that may name the host.
    std::string hidingHost(std::string_view text) const;
};

/// `cleared` says that the host and path were scanned and nothing was found, which spares a second scan.
Subject subjectOf(const HttpRequest& request, const Concealer& concealer, bool cleared);

/// The `request` message of docs/protocol.md, but for its id.
rpc::Message describeRequest(const Subject& subject, const Attempt& attempt, const policy::Decision& decision,
                             const Concealer& concealer);
/// The `finding` message.
Json describeWarning(const Subject& subject, const Attempt& attempt, const policy::Decision& decision,
                     const Concealer& concealer);

} // namespace nodgate::proxy
