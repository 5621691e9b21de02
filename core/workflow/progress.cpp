#include "core/workflow/progress.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace nodgate::workflow {
namespace {

Json withDigest(Json entry, const Json& artifact) {
    return entry.set("sha256", artifact["sha256"].str()).set("bytes", artifact["bytes"]);
}

/// The node's declared outputs, each with its digest where `made` has it.
Json outputsAfter(const Json& record, const Json& made) {
    Json outputs = Json::array();
    for (const Json& output : record["outputs"].items()) {
        const Json name = output.isString() ? output : output["name"];
        const auto found =
            std::ranges::find(made.items(), name, [](const Json& each) { return each["name"]; });
        outputs.push(
            withDigest(Json::object({{"name", name}}), found != made.items().end() ? *found : Json()));
    }
    return outputs;
}

Json describeInput(const Input& input, const std::map<std::string, Artifact>& files) {
    Json entry = Json::object({{"name", input.name},
                               {"from", input.from},
                               {"output", input.output},
                               {"approved_by", Json::strings(input.approvedBy)}});
    return input.file.empty() ? withDigest(entry, {})
                              : withDigest(entry.set("file", input.file), files.at(input.file).toJson());
}

} // namespace

const char* stateName(State state) {
    constexpr std::array names{"pending", "running", "waiting", "succeeded", "failed", "skipped"};
    return names.at(static_cast<std::size_t>(state));
}

Json describeGraph(const Definition& definition, const std::map<std::string, Artifact>& files,
                   const tracing::Span& span) {
    Json nodes = Json::array();
    for (const Node& node : definition.nodes) {
        Json entry = Json::object({{"name", node.name},
                                   {"kind", node.gate ? "gate" : "run"},
                                   {"needs", Json::strings(node.needs)}});
        for (const char* key : {"task", "agent", "runtime", "identity"}) {
            entry.set(key, elided(node.settings[key].str(), 2000));
        }
        const yaml::Node& policy = node.policy ? node.policy : definition.ceiling;
        const std::string policyName = !policy ? "balanced" : policy.isMap() ? "(inline)" : policy.string();
        Json inputs = Json::array();
        for (const Input& input : node.inputs) {
            inputs.push(describeInput(input, files));
        }
        nodes.push(entry.set("policy", node.gate ? "" : policyName)
                       .set("inputs", std::move(inputs))
                       .set("outputs", Json::strings(node.outputs))
                       .set("approves", Json::strings(node.approves))
                       .set("retries", node.retries)
                       .set("span_id", span.child(node.name).spanId));
    }
    return nodes;
}

void Progress::begin(const Json& detail) {
    m_start = Json(detail).set("nodes", nullptr);
    for (Json record : detail["nodes"].items()) {
        m_indices[record["name"].str()] = m_nodes.size();
        record.set("outputs", outputsAfter(record, {})).set("attempt", 0).set("runs", Json::array());
        record.set("signed", Json::array())
            .set("error", "")
            .set("started_ms", nullptr)
            .set("ended_ms", nullptr);
        m_nodes.push_back({.record = record, .gate = record["kind"].str() == "gate"});
    }
    for (Node& node : m_nodes) {
        for (const Json& name : node.record["needs"].items()) {
            node.needs.push_back(m_indices.at(name.str()));
        }
    }
}

void Progress::apply(const Event& event) {
    if (event.kind == "start") {
        begin(event.detail);
    } else if (event.detail.has("node")) {
        applyToNode(m_nodes.at(m_indices.at(event.detail["node"].str())), event);
    } else if (event.kind == "stop") {
        m_stoppedBy = event.by;
    } else if (event.kind == "end") {
        for (Node& node : m_nodes) {
            // One that is still under way was left by an earlier daemon, and then stopped.
            const bool underWay = node.state == State::Running || node.state == State::Waiting;
            node.state = underWay                       ? State::Failed
                         : node.state == State::Pending ? State::Skipped
                                                        : node.state;
        }
    } else if (event.kind == "resume" && event.detail["again"].boolean()) {
        m_stoppedBy.clear();
        m_start.set("unattended", event.detail["unattended"]);
        for (Node& node : m_nodes) {
            if (node.state == State::Failed || node.state == State::Skipped) {
                node.state = State::Pending;
                node.retriesUsed = 0;
                node.record.set("error", "").set("ended_ms", nullptr);
            }
        }
    }
}

void Progress::applyToNode(Node& node, const Event& event) {
    const Json& detail = event.detail;
    Json& record = node.record;
    if (event.kind == "node.start") {
        node.state = node.gate ? State::Waiting : State::Running;
        record.set("attempt", detail["attempt"])
            .set("started_ms", detail["time_ms"])
            .set("ended_ms", nullptr);
        record.set("error", "").set("signed", Json::array()).set("outputs", outputsAfter(record, {}));
        if (!node.gate) {
            record.set("runs", Json(record["runs"]).push(detail["run"]));
        }
    } else if (event.kind == "approval.signed") {
        record.set("signed", Json(record["signed"]).push(detail["signed"]));
    } else if (event.kind == "node.end") {
        if (node.state == State::Running && detail["run"].str().empty()) {
            Json::Array runs = record["runs"].items();
            runs.pop_back(); // It had its id, and never came to be.
            record.set("runs", std::move(runs));
        }
        record.set("error", detail["error"]).set("ended_ms", detail["time_ms"]);
        record.set("outputs", outputsAfter(record, detail["outputs"]));
        if (detail["state"].str() == stateName(State::Succeeded)) {
            node.state = State::Succeeded;
            passOn(node);
        } else if (detail["state"].str() == stateName(State::Pending)) {
            node.state = State::Pending;
            node.retriesUsed += detail["retry"].boolean() ? 1 : 0;
        } else {
            node.state = State::Failed;
            skipAfterFailures();
        }
    }
}

void Progress::passOn(const Node& maker) {
    const Json::Array& outputs = maker.record["outputs"].items();
    const std::size_t index = m_indices.at(maker.record["name"].str());
    for (Node& node : m_nodes) {
        if (outputs.empty() || std::ranges::count(node.needs, index) == 0) {
            continue;
        }
        Json::Array inputs = node.record["inputs"].items();
        for (Json& input : inputs) {
            const auto taken = [&input](const Json& output) { return output["name"] == input["output"]; };
            if (input["from"] == maker.record["name"]) {
                const auto found = std::ranges::find_if(outputs, taken);
                input = withDigest(input, found != outputs.end() ? *found : Json());
            }
        }
        node.record.set("inputs", std::move(inputs));
    }
}

void Progress::skipAfterFailures() {
    const auto lost = [this](std::size_t need) {
        return m_nodes[need].state == State::Failed || m_nodes[need].state == State::Skipped;
    };
    for (bool more = true; std::exchange(more, false);) {
        for (Node& node : m_nodes) {
            if (node.state == State::Pending && std::ranges::any_of(node.needs, lost)) {
                node.state = State::Skipped;
                more = true;
            }
        }
    }
}

bool Progress::ready(std::size_t index) const {
    return m_nodes[index].state == State::Pending &&
           std::ranges::all_of(m_nodes[index].needs,
                               [this](std::size_t need) { return m_nodes[need].state == State::Succeeded; });
}

std::vector<std::string> Progress::names(State state) const {
    std::vector<std::string> found;
    for (const Node& node : m_nodes) {
        if (node.state == state) {
            found.push_back(node.record["name"].str());
        }
    }
    return found;
}

Json Progress::toJson(const std::set<std::size_t>& asking) const {
    Json::Array list;
    for (const Node& node : m_nodes) {
        const State shown = asking.contains(list.size()) ? State::Waiting : node.state;
        list.emplace_back(node.record).set("state", stateName(shown));
    }
    return list;
}

} // namespace nodgate::workflow
