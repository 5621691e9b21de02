#include "core/telemetry/ocsf_classes.h"

#include "core/base/text.h"
#include "core/telemetry/attributes.h"

#include <algorithm>
#include <array>

namespace nodgate::telemetry {
namespace {

constexpr int otherActivity = 99;

Json sourceOf(const Entry& entry) {
    return Json::object({{"uid", entry.receipt["run"]}, {"name", entry.started("name").str()}});
}

Json traceOf(const Entry& entry) {
    return Json::object({{"uid", entry.span.traceId}});
}

Classified httpActivity(const Entry& entry, const Url& url) {
    static constexpr std::array<const char*, 9> activities{"Connect", "Delete", "Get",   "Head", "Options",
                                                           "Post",    "Put",    "Trace", "Patch"};
    const std::string& method = entry.decision()["detail"]["method"].str();
    const auto* const known = std::ranges::find(activities, method, toUpper);
    Json request = Json::object({{"url", Json::object({{"url_string", url.toString()},
                                                       {"scheme", url.secure ? "https" : "http"},
                                                       {"hostname", url.endpoint.host},
                                                       {"port", url.endpoint.port},
                                                       {"path", url.path()}})}});
    if (known != activities.end()) {
        request.set("http_method", method);
    }
    const char* hostKey = IpAddress::parse(url.endpoint.host) ? "ip" : "hostname";
    Json attributes = Json::object(
        {{"http_request", request},
         {"src_endpoint", sourceOf(entry)},
         {"dst_endpoint", Json::object({{hostKey, url.endpoint.host}, {"port", url.endpoint.port}})},
         {"trace", traceOf(entry)}});
    if (const Json& result = entry.detail(); result["status"].integer() != 0) {
        attributes.set("http_response", Json::object({{"code", result["status"]},
                                                      {"body_length", result["bytes"].integer()}}));
        attributes.set("duration", result["ms"].integer());
    }
    return known == activities.end()
               ? Classified{4002, "HTTP Activity", otherActivity, method, attributes}
               : Classified{4002, "HTTP Activity", static_cast<int>(known - activities.begin()) + 1, *known,
                            attributes};
}

Classified datastoreActivity(const Entry& entry, const std::string& uid) {
    const Json database = Json::object({{"name", entry.decision()["detail"]["url"].str()}, {"type_id", 1}});
    Json attributes = Json::object({{"database", database}, {"src_endpoint", sourceOf(entry)}});
    if (entry.kind() != "sql") {
        return {6005, "Datastore Activity", 3, "Connect", attributes};
    }
    attributes.set("query_info", Json::object({{"uid", uid}, {"query_string", entry.receipt["summary"]}}));
    return {6005, "Datastore Activity", 4, "Query", attributes};
}

Classified processActivity(const Entry& entry) {
    const Json& detail = entry.detail();
    Json process = Json::object({{"uid", entry.receipt["run"].str() + ":" + entry.span.spanId},
                                 {"cmd_line", detail["command"].str()},
                                 {"working_directory", detail["cwd"].str()}});
    if (detail.has("program")) {
        process.set("path", detail["program"]);
    }
    return {1007, "Process Activity", 1, "Launch", Json::object({{"process", process}})};
}

Classified fileActivity(const Entry& entry) {
    const std::vector<std::string> paths = entry.detail()["paths"].toStrings();
    const fs::path path = paths.empty() ? "unknown" : paths.front();
    const Json file =
        Json::object({{"name", path.filename().string()}, {"path", path.string()}, {"type_id", 0}});
    return {1001, "File System Activity", 3, "Update", Json::object({{"file", file}})};
}

Classified detectionFinding(const Entry& entry, const std::string& uid) {
    Json types = Json::array();
    for (const Json& finding : entry.detail()["findings"].items()) {
        types.push(finding["id"]);
    }
    const Json info = Json::object({{"uid", uid}, {"title", entry.receipt["summary"]}, {"types", types}});
    return {2004, "Detection Finding", 1, "Create", Json::object({{"finding_info", info}})};
}

} // namespace

Classified classify(const Entry& entry) {
    const std::string& kind = entry.kind();
    const std::string uid = entry.receipt["run"].str() + ":" + entry.receipt["seq"].dump();
    if (kind == "finding" || kind == "threat" || kind == "rejected") {
        return detectionFinding(entry, uid);
    }
    if (kind == "command" || kind == "edit") {
        return kind == "command" ? processActivity(entry) : fileActivity(entry);
    }
    if (kind == "sql" || entry.decision()["detail"]["url"].str().starts_with("postgres:")) {
        return datastoreActivity(entry, uid);
    }
    if (const auto url = webUrlOf(entry.decision())) {
        return httpActivity(entry, *url);
    }
    if (const bool starts = kind == "start"; starts || entry.endsRun() || entry.endsWorkflow()) {
        return {6002, "Application Lifecycle", starts ? 3 : 4, starts ? "Start" : "Stop",
                Json::object({{"app", sourceOf(entry)}})};
    }
    return {6003, "API Activity", otherActivity, kind,
            Json::object({{"api", Json::object({{"operation", kind}})},
                          {"src_endpoint", sourceOf(entry)},
                          {"trace", traceOf(entry)}})};
}

} // namespace nodgate::telemetry
