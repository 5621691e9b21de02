// The commands that wait for a workflow's end, or bring it about.

#include "app/cli/workflow_follow.h"

namespace nodgate::cli {
namespace {

int waitForWorkflow(const Arguments& arguments) {
    const Json record = connect().call("workflow.get", aboutWorkflow(arguments.operands[0])).head;
    return follow({.workflow = record["id"].str(), .json = arguments.has("json")});
}

int stopWorkflow(const Arguments& arguments) {
    const Json record = connect().call("workflow.stop", aboutWorkflow(arguments.operands[0])).head;
    if (arguments.has("json")) {
        print(record.dump() + "\n");
    }
    return 0;
}

int removeWorkflow(const Arguments& arguments) {
    const Json reply = connect()
                           .call("workflow.remove", aboutWorkflow(arguments.operands[0])
                                                        .set("force", arguments.has("force"))
                                                        .set("env", rpc::environmentToJson()))
                           .head;
    for (const Json& kept : reply["kept"].items()) {
        const std::string& reason = kept["reason"].str();
        tell(reason + (reason.ends_with('.') ? "" : ".") + " `nodgate rm " + kept["run"].str() +
             " --force` removes it.");
    }
    if (arguments.has("json")) {
        print(reply.dump() + "\n");
    }
    return 0;
}

const bool workflowWaitVerb = add({"workflow wait",
                                   "WORKFLOW",
                                   "Print a workflow's progress until it ends",
                                   {jsonOption},
                                   waitForWorkflow});
const bool workflowStopVerb = add(
    {"workflow stop", "WORKFLOW", "Stop a workflow and its runs, and seal it", {jsonOption}, stopWorkflow});
const bool workflowRmVerb = add(
    {"workflow rm",
     "WORKFLOW",
     "Delete a workflow's evidence, artifacts and runs",
     {{"force", nullptr, "Even where it has not ended, and even runs with unlanded work", 'f'}, jsonOption},
     removeWorkflow});

} // namespace
} // namespace nodgate::cli
