// The commands that set a workflow going, or would.

#include "app/cli/workflow_follow.h"
#include "core/base/paths.h"
#include "core/base/text.h"

namespace nodgate::cli {
namespace {

const Option detachWorkflow{"detach", nullptr, "Print the workflow's id and return", 'd'};
const Option unattendedWorkflow{"unattended", nullptr, "Deny every gate, and whatever else would ask"};

Json workflowParams(const Arguments& arguments) {
    return Json::object({{"file", arguments.operands[0]},
                         {"cwd", fs::current_path().string()},
                         {"unattended", arguments.has("unattended")},
                         {"traceparent", environmentValue("TRACEPARENT")},
                         {"env", rpc::environmentToJson()}});
}

int followOrDetach(const Arguments& arguments, const Json& record, std::int64_t after) {
    tellWarnings(record);
    if (arguments.has("detach")) {
        print((arguments.has("json") ? record.dump() : record["id"].str()) + "\n");
        return 0;
    }
    return follow(
        {.workflow = record["id"].str(), .after = after, .json = arguments.has("json"), .owner = true});
}

int runWorkflow(const Arguments& arguments) {
    const Json record = connect().call("workflow.start", workflowParams(arguments)).head;
    return followOrDetach(arguments, record, 0);
}

int resumeWorkflow(const Arguments& arguments) {
    Json params = aboutWorkflow(arguments.operands[0]).set("unattended", arguments.has("unattended"));
    const Json record = connect().call("workflow.resume", params.set("env", rpc::environmentToJson())).head;
    return followOrDetach(arguments, record, record["resumed_after"].integer());
}

int checkWorkflow(const Arguments& arguments) {
    const Json record = connect().call("workflow.check", workflowParams(arguments)).head;
    tellWarnings(record);
    if (arguments.has("json")) {
        print(record.dump() + "\n");
        return 0;
    }
    Table rows{{"NODE", "RUNTIME", "POLICY", "IDENTITY", "NEEDS"}};
    for (const Json& node : record["nodes"].items()) {
        rows.push_back({node["name"].str(), node["kind"].str() == "gate" ? "(a gate)" : node["runtime"].str(),
                        node["policy"].str(), node["identity"].str(), join(node["needs"].toStrings(), ", ")});
    }
    printTable(rows);
    return 0;
}

const bool workflowRunVerb = add({"workflow run",
                                  "FILE",
                                  "Run a workflow, and print its progress",
                                  {unattendedWorkflow, detachWorkflow, jsonOption},
                                  runWorkflow});
const bool workflowResumeVerb = add({"workflow resume",
                                     "WORKFLOW",
                                     "Go on with a workflow, and run again what has not succeeded",
                                     {unattendedWorkflow, detachWorkflow, jsonOption},
                                     resumeWorkflow});
const bool workflowCheckVerb = add({"workflow check",
                                    "FILE",
                                    "Check that every node of a workflow could start, and start none",
                                    {jsonOption},
                                    checkWorkflow});

} // namespace
} // namespace nodgate::cli
