#include "core/telemetry/ocsf.h"

#include "core/model/finding.h"
#include "core/telemetry/ocsf_classes.h"

#include <algorithm>
#include <array>

namespace nodgate::telemetry {
namespace {

/// Sets an enumeration's number and its caption.
void setEnum(Json& event, const std::string& name, int id, std::string_view caption) {
    event.set(name + "_id", id).set(name, caption);
}

const char* categoryName(int uid) {
    return uid == 1   ? "System Activity"
           : uid == 2 ? "Findings"
           : uid == 4 ? "Network Activity"
                      : "Application Activity";
}

void addSeverity(Json& event, const Entry& entry) {
    static constexpr std::array captions{"Informational", "Low", "Medium", "High", "Critical"};
    int rank = entry.receipt["verdict"].str() == "deny" || entry.kind() == "threat" ? 1 : 0;
    for (const Json& finding : entry.detail()["findings"].items()) {
        rank = std::max(rank, static_cast<int>(Finding::fromJson(finding).severity) + 1);
    }
    setEnum(event, "severity", rank + 1, captions.at(rank));
}

void addVerdict(Json& event, const Entry& entry) {
    const std::string& verdict = entry.receipt["verdict"].str();
    if (verdict == "deny") {
        setEnum(event, "action", 2, "Denied");
        setEnum(event, "disposition", 2, "Blocked");
    } else if (verdict == "ask") {
        setEnum(event, "action", 99, "Asked");
        setEnum(event, "disposition", 14, "Delayed");
    } else if (entry.kind() == "finding" || entry.detail().has("would")) {
        setEnum(event, "action", 3, "Observed");
        setEnum(event, "disposition", 15, "Detected");
    } else if (verdict == "allow") {
        const bool approved = entry.detail().has("approval");
        setEnum(event, "action", 1, "Allowed");
        setEnum(event, "disposition", approved ? 8 : 1, approved ? "Approved" : "Allowed");
    }
    if (!entry.receipt["rule"].str().empty()) {
        event.set("firewall_rule", Json::object({{"name", entry.receipt["rule"]}}));
    }
    event.set("policy", Json::object({{"uid", entry.receipt["policy"]}}));
}

void addStatus(Json& event, const Entry& entry) {
    const Json& detail = entry.detail();
    if (entry.isResult() || entry.endsRun() || entry.endsWorkflow() || entry.kind() == "node.end") {
        const bool failed = entry.kind() == "failed" || !detail["error"].str().empty() ||
                            detail["exit_code"].integer() != 0 || detail["status"].integer() >= 400 ||
                            (detail.has("state") && detail["state"].str() != "succeeded");
        setEnum(event, "status", failed ? 2 : 1, failed ? "Failure" : "Success");
    }
}

Json actorOf(const Entry& entry) {
    const Json& receipt = entry.receipt;
    const std::string& agent = entry.started("agent").str();
    Json actor = Json::object({{"app_name", agent.empty() ? entry.started("name").str() : agent},
                               {"session", Json::object({{"uid", receipt["run"]}})}});
    if (const std::string& by = receipt["by"].str(); by.starts_with("user:")) {
        actor.set("user", Json::object({{"name", by.substr(5, by.find(' ') - 5)}}));
    }
    return actor;
}

Json metadataOf(const Entry& entry, bool traced) {
    Json profiles = Json::array({"host", "security_control"});
    return Json::object({{"version", ocsfVersion},
                         {"product", Json::object({{"name", "nodgate"}, {"version", NODGATE_VERSION}})},
                         {"profiles", traced ? profiles.push("trace") : profiles},
                         {"uid", entry.receipt["run"].str() + ":" + entry.receipt["seq"].dump()},
                         {"sequence", entry.receipt["seq"]},
                         {"event_code", entry.kind()},
                         {"correlation_uid", entry.span.traceId}});
}

} // namespace

Json ocsfEventOf(const Entry& entry) {
    static const Json device = Json::object({{"type_id", 0}, {"hostname", hostName()}});
    const Classified type = classify(entry);
    Json event = Json::object({{"time", timeOf(entry.receipt)},
                               {"category_uid", type.classUid / 1000},
                               {"category_name", categoryName(type.classUid / 1000)},
                               {"class_uid", type.classUid},
                               {"class_name", type.className},
                               {"activity_id", type.activityId},
                               {"activity_name", type.activityName},
                               {"type_uid", type.classUid * 100 + type.activityId},
                               {"message", entry.receipt["summary"]}});
    addSeverity(event, entry);
    addVerdict(event, entry);
    addStatus(event, entry);
    for (const auto& [name, value] : type.attributes.members()) {
        event.set(name, value);
    }
    event.set("actor", actorOf(entry)).set("device", device);
    event.set("metadata", metadataOf(entry, type.attributes.has("trace")));
    Json unmapped = Json::object({{"by", entry.receipt["by"]}, {"span_id", entry.span.spanId}});
    for (const char* key : {"workflow", "node", "identity"}) {
        if (!entry.started(key).isNull()) {
            unmapped.set(key, entry.started(key));
        }
    }
    return event.set("unmapped", unmapped.set("detail", entry.detail()));
}

std::string ocsfLines(const std::vector<Entry>& entries) {
    std::string lines;
    for (const Entry& entry : entries) {
        ocsfEventOf(entry).dumpTo(lines);
        lines += '\n';
    }
    return lines;
}

} // namespace nodgate::telemetry
