#pragma once

#include "core/base/json.h"

#include <optional>

namespace nodgate::tracing {

/// A place in a W3C trace. Ids are lower-case hex: 32 digits for a trace, 16 for a span.
struct Span {
    std::string traceId;
    std::string spanId;
    std::string parentId; ///< Empty for a root, and where it is not known.
    int flags = 1;        ///< 1: sampled. 2: the trace's id is random.

    bool sampled() const { return (flags & 1) != 0; }

    /// The span that a `traceparent` names. Nothing where the specification says to ignore it.
    static std::optional<Span> parse(std::string_view traceparent);
    /// A new span under the one that `traceparent` names; where it names none, the root of a new trace.
    static Span under(std::string_view traceparent);
    /// Reads what toJson() wrote. Nothing where an id is missing or not valid.
    static std::optional<Span> fromJson(const Json& json);

    /// A new span under this one.
    Span child() const;
    /// The same, but one `name` always gives one id, so that it need not be stored or passed on.
    Span child(std::string_view name) const;

    /// What makes this span the parent of another, in version 00.
    std::string traceparent() const;
    /// `{trace_id, span_id, parent_id}`, with `flags` where those are not 1.
    Json toJson() const;

    bool operator==(const Span&) const = default;
};

std::string newTraceId();
std::string newSpanId();

} // namespace nodgate::tracing
