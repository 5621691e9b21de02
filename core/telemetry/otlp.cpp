#include "core/telemetry/otlp.h"

#include "core/base/text.h"
#include "core/telemetry/attributes.h"

#include <algorithm>

namespace nodgate::telemetry {
namespace {

enum class SpanKind { Internal = 1, Client = 3, Producer = 4, Consumer = 5 };
constexpr int statusError = 2;
constexpr int severityInfo = 9;
constexpr int severityWarn = 13;

struct Outline {
    std::string name;
    SpanKind kind = SpanKind::Internal;
    std::int64_t startMs = 0;
    std::string error; ///< Empty where it went well.
};

std::string nanoseconds(std::int64_t ms) {
    return std::to_string(ms) + "000000";
}

std::string errorOfState(const Json& detail) {
    const std::string& state = detail["state"].str();
    return state == "succeeded" ? "" : detail["error"].str().empty() ? state : detail["error"].str();
}

/// Whether a later receipt ends the span of this decision.
bool goesOn(const Json& receipt) {
    const Json& detail = receipt["detail"];
    const std::string& kind = receipt["kind"].str();
    const std::string& verdict = receipt["verdict"].str();
    const bool getsResult =
        (kind == "http" || kind == "mcp" || kind == "a2a") && !detail.has("parent") && !detail.has("via");
    const bool judgedAgain = receipt["by"].str() == "policy" && detail["note"].str().starts_with("Withdrawn");
    return verdict == "ask" || (verdict == "allow" && getsResult) || judgedAgain;
}

Outline outlineOfAttempt(const Entry& entry) {
    const Json& decision = entry.decision();
    const Json& detail = decision["detail"];
    const std::string& kind = decision["kind"].str();
    const auto waitedMs = std::clamp<std::int64_t>(detail["waited_ms"].integer(), 0, INT64_MAX / 2);
    Outline outline{.name = kind, .startMs = timeOf(decision) - waitedMs};
    if (const auto url = webUrlOf(decision)) {
        outline.name = (kind == "http" ? detail["method"].str() : kind) + " " + url->endpoint.host;
        outline.kind = detail.has("parent") ? SpanKind::Internal : SpanKind::Client;
    } else if (kind == "command") {
        const std::string& program = detail[detail.has("program") ? "program" : "command"].str();
        outline.name += " " + fs::path(program.substr(0, program.find(' '))).filename().string();
    } else if (kind == "message") {
        outline.kind = detail["direction"].str() == "in" ? SpanKind::Consumer : SpanKind::Producer;
        outline.name = outline.kind == SpanKind::Consumer ? "receive message" : "send message";
    }
    if (entry.receipt["verdict"].str() == "deny") {
        outline.error = "denied: " + entry.receipt["rule"].str();
    } else if (entry.isResult()) {
        const Json& status = entry.detail()["status"];
        outline.error = status.integer() >= 400 ? "status " + status.dump() : entry.detail()["error"].str();
    }
    return outline;
}

std::optional<Outline> outlineOf(const Entry& entry) {
    const Json& detail = entry.detail();
    const std::string& name = entry.started("name").str();
    if (entry.endsRun()) {
        const bool well = entry.kind() == "exit" && detail["exit_code"].integer() == 0;
        return Outline{"run " + name, SpanKind::Internal, timeOf(*entry.start),
                       well ? "" : entry.receipt["summary"].str()};
    }
    if (entry.endsWorkflow()) {
        return Outline{"workflow " + name, SpanKind::Internal, timeOf(*entry.start), errorOfState(detail)};
    }
    if (entry.kind() == "node.end" && detail["state"].str() != "pending") {
        return Outline{"node " + detail["node"].str(), SpanKind::Internal, timeOf(entry.earlier),
                       errorOfState(detail)};
    }
    const bool attempt = !entry.ofWorkflow() && (detail["request"].isInt() || entry.kind() == "message");
    return attempt && !goesOn(entry.receipt) ? std::optional(outlineOfAttempt(entry)) : std::nullopt;
}

Json requestOf(const std::string& service, const std::string& signal, const char* key, Json::Array items) {
    const Json resource = Json::object(
        {{"service.name", service}, {"service.version", NODGATE_VERSION}, {"host.name", hostName()}});
    Json scoped =
        Json::object({{"scope", Json::object({{"name", "nodgate"}, {"version", NODGATE_VERSION}})}});
    scoped.set(key, std::move(items));
    Json grouped = Json::object({{"resource", Json::object({{"attributes", keyValues(resource)}})}});
    grouped.set("scope" + signal, Json::array({scoped}));
    return Json::object({{"resource" + signal, Json::array({grouped})}});
}

} // namespace

Json spanOf(const Entry& entry) {
    const std::optional<Outline> outline = outlineOf(entry);
    if (!outline) {
        return {};
    }
    const std::int64_t endMs = timeOf(entry.receipt);
    // The start is gone where the run was removed meanwhile, and later where the clock was set back.
    const std::int64_t startMs = outline->startMs > 0 ? std::min(outline->startMs, endMs) : endMs;
    Json span = Json::object({{"traceId", entry.span.traceId},
                              {"spanId", entry.span.spanId},
                              {"parentSpanId", entry.span.parentId},
                              {"flags", entry.span.flags},
                              {"name", revealed(elided(outline->name, 200))},
                              {"kind", static_cast<int>(outline->kind)},
                              {"startTimeUnixNano", nanoseconds(startMs)},
                              {"endTimeUnixNano", nanoseconds(endMs)},
                              {"attributes", keyValues(attributesOf(entry))}});
    if (!outline->error.empty()) {
        span.set("status", Json::object({{"code", statusError}, {"message", revealed(outline->error)}}));
    }
    return span;
}

Json logRecordOf(const Entry& entry) {
    const std::string& verdict = entry.receipt["verdict"].str();
    if (verdict.empty()) {
        return {};
    }
    const bool warns = verdict == "deny" || !entry.detail()["findings"].items().empty();
    const std::string text = verdict + " " + revealed(entry.receipt["summary"].str());
    return Json::object({{"timeUnixNano", nanoseconds(timeOf(entry.receipt))},
                         {"severityNumber", warns ? severityWarn : severityInfo},
                         {"severityText", warns ? "WARN" : "INFO"},
                         {"eventName", "nodgate.decision"},
                         {"body", Json::object({{"stringValue", text}})},
                         {"attributes", keyValues(attributesOf(entry))},
                         {"traceId", entry.span.traceId},
                         {"spanId", entry.span.spanId},
                         {"flags", entry.span.flags}});
}

Json tracesRequest(const std::string& service, Json::Array spans) {
    return requestOf(service, "Spans", "spans", std::move(spans));
}

Json logsRequest(const std::string& service, Json::Array records) {
    return requestOf(service, "Logs", "logRecords", std::move(records));
}

} // namespace nodgate::telemetry
