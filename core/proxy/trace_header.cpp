#include "core/proxy/trace_header.h"

#include "core/base/text.h"

#include <algorithm>

namespace nodgate::proxy {
namespace {

bool isTraceparent(const Header& header) {
    return equalsIgnoringCase(header.name, "traceparent");
}

std::optional<tracing::Span> agentsSpan(const http::Headers& headers, const std::string& traceId) {
    const auto span = std::ranges::count_if(headers, isTraceparent) == 1
                          ? tracing::Span::parse(std::ranges::find_if(headers, isTraceparent)->value)
                          : std::nullopt;
    return span && span->traceId == traceId ? span : std::nullopt;
}

/// Signatures that cover headers of the signer's choice list them by name, in a header or in the query.
bool isListed(std::string_view name, const http::Headers& headers, std::string_view target) {
    const auto lists = [name](std::string_view text) {
        return toLower(text).find(name) != std::string::npos;
    };
    return lists(target.substr(std::min(target.find('?'), target.size()))) ||
           std::ranges::any_of(headers, lists, &Header::value);
}

} // namespace

tracing::Span requestSpan(const http::Headers& headers, const tracing::Span& run) {
    tracing::Span span = run.child();
    span.parentId = agentsSpan(headers, run.traceId).value_or(run).spanId;
    return span;
}

void putTraceparent(http::Headers& headers, std::string_view target, const tracing::Span& span) {
    if (agentsSpan(headers, span.traceId) || isListed("traceparent", headers, target)) {
        return;
    }
    std::erase_if(headers, isTraceparent);
    // It belongs to the trace that was replaced.
    if (http::findHeader(headers, "tracestate") != nullptr && !isListed("tracestate", headers, target)) {
        std::erase_if(headers,
                      [](const Header& header) { return equalsIgnoringCase(header.name, "tracestate"); });
    }
    headers.push_back({"traceparent", span.traceparent()});
}

} // namespace nodgate::proxy
