#pragma once

#include "core/http/message.h"
#include "core/tracing/span.h"

// The gate's header holds nothing that the agent chose, so it can be added after inspection. The
// agent's own is inspected like any other header.

namespace nodgate::proxy {

/// A new span for the request: under the agent's own `traceparent` where that is of the run's trace,
/// and else under the run's.
tracing::Span requestSpan(const http::Headers& headers, const tracing::Span& run);

/// Makes `traceparent` name `span`. One of the same trace stays, as does one that a signature may cover.
void putTraceparent(http::Headers& headers, std::string_view target, const tracing::Span& span);

} // namespace nodgate::proxy
