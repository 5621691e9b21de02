#include "core/telemetry/attributes.h"

#include "core/base/text.h"

namespace nodgate::telemetry {
namespace {

constexpr std::size_t longestAttribute = 4096;

Json anyValue(const Json& value) {
    if (value.isArray()) {
        Json values = Json::array();
        for (const Json& item : value.items()) {
            values.push(anyValue(item));
        }
        return Json::object({{"arrayValue", Json::object({{"values", values}})}});
    }
    return value.isInt()    ? Json::object({{"intValue", value.dump()}})
           : value.isBool() ? Json::object({{"boolValue", value}})
                            : Json::object({{"stringValue", elided(value.str(), longestAttribute)}});
}

Json membersOf(const Json& list, std::string_view key) {
    Json members = Json::array();
    for (const Json& item : list.items()) {
        members.push(item[key]);
    }
    return members;
}

void addAttempt(Json& attributes, const Entry& entry) {
    const Json& decision = entry.decision();
    const Json& detail = decision["detail"];
    // A result has a verdict of its own where the gate cut the reply.
    const Json& ruling = entry.receipt["verdict"].str().empty() ? decision : entry.receipt;
    attributes.set("nodgate.kind", decision["kind"])
        .set("nodgate.verdict", ruling["verdict"])
        .set("nodgate.rule", ruling["rule"])
        .set("nodgate.by", ruling["by"])
        .set("nodgate.findings", membersOf(detail["findings"], "id"));
    for (const char* key : {"would", "approval", "waited_ms", "via", "message", "from", "to"}) {
        attributes.set(std::string("nodgate.") + key, detail[key]);
    }
    attributes.set("process.command_line", detail["command"].str()).set("url.full", detail["url"]);
    if (const auto url = webUrlOf(decision)) {
        attributes.set("http.request.method", detail["method"])
            .set("server.address", url->endpoint.host)
            .set("server.port", url->endpoint.port);
    }
    if (entry.isResult()) {
        attributes
            .set("http.response.status_code",
                 entry.detail()["status"].integer() != 0 ? entry.detail()["status"] : Json())
            .set("http.response.body.size", entry.detail()["bytes"])
            .set("gen_ai.usage.input_tokens", entry.detail()["tokens"]["input"])
            .set("gen_ai.usage.output_tokens", entry.detail()["tokens"]["output"]);
    }
}

} // namespace

std::optional<Url> webUrlOf(const Json& receipt) {
    const std::string& url = receipt["detail"]["url"].str();
    try {
        return url.starts_with("http") ? std::optional(Url::parse(url)) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt; // A secret in its host is masked.
    }
}

Json attributesOf(const Entry& entry) {
    const Json& detail = entry.detail();
    const bool ofWorkflow = entry.ofWorkflow();
    Json attributes = Json::object({
        {"nodgate.workflow.id", ofWorkflow ? entry.receipt["run"] : entry.started("workflow")},
        {"nodgate.node", ofWorkflow ? detail["node"] : entry.started("node")},
        {"nodgate.run.id", ofWorkflow ? detail["run"] : entry.receipt["run"]},
        {"nodgate.receipt.seq", entry.receipt["seq"]},
        {"nodgate.policy.version", entry.receipt["policy"]},
        {"nodgate.identity", entry.started("identity")["name"]},
        {"nodgate.state", detail["state"]},
        {"nodgate.attempt", detail["attempt"]},
        {"nodgate.outputs", membersOf(detail["outputs"], "sha256")},
        {"process.exit.code", detail["exit_code"]},
    });
    if (entry.endsRun()) {
        for (const char* key : {"runtime", "agent", "policy"}) {
            attributes.set(std::string("nodgate.") + key + ".name", entry.started(key));
        }
    } else if (!entry.endsWorkflow() && entry.kind() != "node.end") {
        addAttempt(attributes, entry);
    }
    return attributes;
}

Json keyValues(const Json& attributes) {
    Json list = Json::array();
    for (const auto& [key, value] : attributes.members()) {
        if (value.isInt() || value.isBool() || !value.str().empty() || !value.items().empty()) {
            list.push(Json::object({{"key", key}, {"value", anyValue(value)}}));
        }
    }
    return list;
}

} // namespace nodgate::telemetry
