#include "core/tracing/span.h"

#include "core/base/digest.h"
#include "core/base/text.h"

namespace nodgate::tracing {
namespace {

constexpr std::size_t traceDigits = 32;
constexpr std::size_t spanDigits = 16;
constexpr std::size_t traceparentSize = 2 + 1 + traceDigits + 1 + spanDigits + 1 + 2;
constexpr int knownFlags = 3;

bool isHex(std::string_view text, std::size_t digits) {
    return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool isId(std::string_view text, std::size_t digits) {
    return isHex(text, digits) && text.find_first_not_of('0') != std::string_view::npos;
}

std::string nonZero(std::string id) {
    if (!isId(id, id.size())) {
        id.back() = '1';
    }
    return id;
}

} // namespace

std::string newTraceId() {
    return nonZero(randomHex(traceDigits / 2));
}

std::string newSpanId() {
    return nonZero(randomHex(spanDigits / 2));
}

std::optional<Span> Span::parse(std::string_view traceparent) {
    const std::string_view text = trimmed(traceparent);
    const std::vector<std::string> fields = split(text.substr(0, traceparentSize), '-');
    if (fields.size() != 4 || !isHex(fields[0], 2) || fields[0] == "ff" || !isId(fields[1], traceDigits) ||
        !isId(fields[2], spanDigits) || !isHex(fields[3], 2)) {
        return std::nullopt;
    }
    // Only a later version may have more fields.
    if (text.size() > traceparentSize && (fields[0] == "00" || text[traceparentSize] != '-')) {
        return std::nullopt;
    }
    return Span{fields[1], fields[2], "", std::stoi(fields[3], nullptr, 16) & knownFlags};
}

Span Span::under(std::string_view traceparent) {
    const std::optional<Span> parent = parse(traceparent);
    return parent ? parent->child() : Span{newTraceId(), newSpanId()};
}

std::optional<Span> Span::fromJson(const Json& json) {
    Span span{json["trace_id"].str(), json["span_id"].str(), json["parent_id"].str(),
              static_cast<int>(json["flags"].integer(1) & knownFlags)};
    const bool valid = isId(span.traceId, traceDigits) && isId(span.spanId, spanDigits) &&
                       (span.parentId.empty() || isId(span.parentId, spanDigits));
    return valid ? std::optional(std::move(span)) : std::nullopt;
}

Span Span::child() const {
    return {traceId, newSpanId(), spanId, flags};
}

Span Span::child(std::string_view name) const {
    return {traceId, nonZero(sha256Hex((traceId + spanId).append(name)).substr(0, spanDigits)), spanId,
            flags};
}

std::string Span::traceparent() const {
    return "00-" + traceId + "-" + spanId + "-0" + std::to_string(flags);
}

Json Span::toJson() const {
    Json json = Json::object({{"trace_id", traceId}, {"span_id", spanId}, {"parent_id", parentId}});
    return flags == 1 ? json : json.set("flags", flags);
}

} // namespace nodgate::tracing
