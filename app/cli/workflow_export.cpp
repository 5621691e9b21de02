#include "app/cli/export.h"
#include "app/cli/workflow_follow.h"
#include "core/base/files.h"

namespace nodgate::cli {
namespace {

int exportWorkflow(const Arguments& arguments) {
    if (arguments.value("output").empty()) {
        throw badInput("export needs a file to write", "Usage: nodgate workflow export WORKFLOW -o FILE.zip");
    }
    const fs::path out = fs::absolute(arguments.value("output"));
    rpc::Client daemon = connect();
    const Json workflow = daemon.call("workflow.get", aboutWorkflow(arguments.operands[0])).head;
    const Json reply =
        daemon.call("workflow.export", aboutWorkflow(workflow["id"].str()).set("path", out.string())).head;
    tellOfPastKey(reply);
    if (!reply["sealed"].boolean()) {
        tell("the workflow has not ended, so the bundle is not sealed; `nodgate verify` gives 3 for it.");
    }
    for (const std::string& run : reply["runs"].toStrings()) {
        warnOfCredentials(daemon, run, "in run " + run + ", ");
    }
    return 0;
}

const bool workflowExportVerb =
    add({"workflow export",
         "WORKFLOW",
         "Write a workflow's evidence, with that of its runs, as one signed bundle",
         {{"output", "FILE.zip", "Where to write it", 'o'}},
         exportWorkflow});

} // namespace
} // namespace nodgate::cli
