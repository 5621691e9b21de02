#include "core/webhooks/notice.h"

#include "core/base/clock.h"
#include "core/base/digest.h"

namespace nodgate::webhooks {
namespace {

Notice noticeOf(const std::string& type, const std::string& subject, std::int64_t timeMs,
                const Json& members) {
    Notice notice{"msg_" + sha256Hex(type + " " + subject).substr(0, 32), type, timeMs};
    for (const auto& [name, value] : members.members()) {
        if (!value.isNull()) {
            notice.data.set(name, value);
        }
    }
    return notice;
}

} // namespace

const std::vector<std::string>& eventTypes() {
    static const std::vector<std::string> types{approvalWaiting, "approval.answered", "run.ended",
                                                "workflow.ended"};
    return types;
}

Notice Notice::ofWaiting(const Json& approval) {
    const std::string& host = approval["request"]["host"].str();
    Json data = Json::object({{"approval", approval["id"]}, {"host", host.empty() ? Json() : host}});
    for (const char* key : {"kind", "run", "run_name", "workflow", "node", "rule", "expires_ms"}) {
        data.set(key, approval[key]);
    }
    return noticeOf(approvalWaiting, approval["run"].str() + approval["id"].str(),
                    approval["created_ms"].integer(), data);
}

std::optional<Notice> Notice::of(const telemetry::Entry& entry) {
    const Json& receipt = entry.receipt;
    const Json& detail = entry.detail();
    const std::string& chain = receipt["run"].str();
    const std::int64_t timeMs = telemetry::timeOf(receipt);
    Json data = Json::object({{"workflow", entry.ofWorkflow() ? receipt["run"] : entry.started("workflow")},
                              {"node", entry.ofWorkflow() ? detail["node"] : entry.started("node")},
                              {"trace_id", entry.span.traceId}});
    if (entry.endsWorkflow()) {
        data.set("name", entry.started("name")).set("state", detail["state"]);
        return noticeOf("workflow.ended", chain + " " + receipt["seq"].dump(), timeMs, data);
    }
    data.set("run", chain).set("run_name", entry.started("name"));
    if (entry.endsRun()) {
        data.set("state", entry.kind() == "exit" ? "exited" : "failed").set("exit_code", detail["exit_code"]);
        return noticeOf("run.ended", chain + " " + receipt["seq"].dump(), timeMs, data);
    }
    // What a grant lets through later names the approval too, but no scope.
    if (detail["approval"].str().empty() || !detail.has("scope") || receipt["verdict"].str().empty()) {
        return std::nullopt;
    }
    data.set("approval", detail["approval"]).set("scope", detail["scope"]);
    data.set("kind", entry.kind()).set("verdict", receipt["verdict"]).set("by", receipt["by"]);
    return noticeOf("approval.answered", chain + detail["approval"].str(), timeMs, data);
}

Notice Notice::ofTest() {
    return noticeOf("webhook.test", randomHex(16), nowMs(), {});
}

std::string Notice::body() const {
    return Json::object({{"version", 1}, {"type", type}, {"timestamp", formatTime(timeMs)}, {"data", data}})
        .dump();
}

} // namespace nodgate::webhooks
