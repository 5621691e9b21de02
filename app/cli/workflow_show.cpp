// The commands that read workflows.

#include "app/cli/workflow_follow.h"
#include "core/base/clock.h"
#include "core/base/text.h"

#include <unistd.h>

#include <algorithm>

namespace nodgate::cli {
namespace {

int listWorkflows(const Arguments& arguments) {
    const Json workflows = connect().call("workflow.list").head["workflows"];
    if (arguments.has("json")) {
        print(workflows.dump() + "\n");
        return 0;
    }
    Table rows{{"ID", "STATE", "SUCCEEDED", "STARTED (UTC)", "NAME"}};
    for (const Json& each : workflows.items()) {
        const Json::Array& nodes = each["nodes"].items();
        const auto done =
            std::ranges::count_if(nodes, [](const Json& node) { return node["state"].str() == "succeeded"; });
        rows.push_back({each["id"].str(), each["state"].str(),
                        std::to_string(done) + " of " + std::to_string(nodes.size()),
                        formatTime(each["started_ms"].integer()).substr(0, 16), each["name"].str()});
    }
    printTable(rows);
    return 0;
}

void addNodeRows(Table& rows, const Json& node) {
    rows.push_back({node["name"].str(), node["state"].str()});
    if (!node["runs"].items().empty()) {
        rows.push_back({"  runs", join(node["runs"].toStrings(), ", ")});
    }
    for (const Json& output : node["outputs"].items()) {
        if (!output["sha256"].str().empty()) {
            rows.push_back({"  output", output["name"].str() + ", " + output["bytes"].dump() +
                                            " bytes, sha256 " + output["sha256"].str()});
        }
    }
    for (const Json& approval : node["signed"].items()) {
        rows.push_back({"  approved", approval["artifact"].str() + " by " + approval["by"].str() +
                                          ", sha256 " + approval["sha256"].str()});
    }
    if (!node["error"].str().empty()) {
        rows.push_back({"  error", node["error"].str()});
    }
}

int showWorkflow(const Arguments& arguments) {
    const Json record = connect().call("workflow.get", aboutWorkflow(arguments.operands[0])).head;
    if (arguments.has("json")) {
        print(record.dump() + "\n");
        return 0;
    }
    Table rows;
    for (const char* key : {"id", "name", "file", "state", "error", "trace_id"}) {
        if (!record[key].str().empty()) {
            rows.push_back({key, record[key].str()});
        }
    }
    rows.emplace_back();
    for (const Json& node : record["nodes"].items()) {
        addNodeRows(rows, node);
    }
    printTable(rows);
    return 0;
}

/// `wanted` is NODE/OUTPUT, a name, or the beginning of a digest.
std::string digestOf(const Json& record, const std::string& wanted) {
    constexpr std::size_t shortestPrefix = 6;
    std::map<std::string, std::string> matches;
    std::vector<std::string> known;
    for (const Json& node : record["nodes"].items()) {
        for (const char* side : {"outputs", "inputs"}) {
            for (const Json& artifact : node[side].items()) {
                const std::string& digest = artifact["sha256"].str();
                if (digest.empty() || !artifact["from"].str().empty()) {
                    continue;
                }
                known.push_back(node["name"].str() + "/" + artifact["name"].str());
                if (equalsIgnoringCase(wanted, known.back())) {
                    return digest;
                }
                if (equalsIgnoringCase(wanted, artifact["name"].str()) ||
                    (wanted.size() >= shortestPrefix && digest.starts_with(toLower(wanted)))) {
                    matches[digest] = known.back();
                }
            }
        }
    }
    if (matches.size() != 1) {
        throw refused(std::string("the workflow has ") +
                          (matches.empty() ? "no artifact" : "several artifacts") + " \"" + wanted + "\"",
                      known.empty() ? "No node has made one yet."
                                    : "Name one of: " + elided(join(known, ", "), 400));
    }
    return matches.begin()->first;
}

int printArtifact(const Arguments& arguments) {
    rpc::Client daemon = connect();
    const Json record = daemon.call("workflow.get", aboutWorkflow(arguments.operands[0])).head;
    const rpc::Message artifact =
        daemon.call("workflow.artifact",
                    aboutWorkflow(record["id"].str()).set("sha256", digestOf(record, arguments.operands[1])));
    if (arguments.has("output")) {
        writeFileAtomically(arguments.value("output"), artifact.body, 0644);
    }
    if (arguments.has("json")) {
        print(artifact.head.dump() + "\n");
    } else if (!arguments.has("output")) {
        // An agent wrote it, and a terminal would obey it.
        print(::isatty(STDOUT_FILENO) != 0 ? revealed(artifact.body, Layout::KeepLines) : artifact.body);
    }
    return 0;
}

const bool workflowLsVerb = add({"workflow ls", "", "List workflows", {jsonOption}, listWorkflows});
const bool workflowShowVerb = add(
    {"workflow show", "WORKFLOW", "Show a workflow's nodes, runs and artifacts", {jsonOption}, showWorkflow});
const bool workflowArtifactVerb = add(
    {"workflow artifact",
     "WORKFLOW NAME",
     "Print an artifact, named as NODE/OUTPUT, OUTPUT or by its digest",
     {{"output", "FILE", "Write it to a file", 'o'}, {"json", nullptr, "Print its name, digest and size"}},
     printArtifact});

} // namespace
} // namespace nodgate::cli
