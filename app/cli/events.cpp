#include "app/cli/deliveries.h"
#include "core/base/text.h"

namespace nodgate::cli {
namespace {

std::string eventLine(const Json& receipt) {
    const std::string& rule = receipt["rule"].str();
    const std::string why = rule.empty() ? "" : " (" + rule + ", by " + receipt["by"].str() + ")";
    return join({receipt["seq"].dump(), receipt["time"].str(), receipt["kind"].str(),
                 receipt["verdict"].str(), revealed(receipt["summary"].str() + why)},
                "\t");
}

/// `kind` is "run" or "workflow".
int printEvents(const std::string& kind, const Arguments& arguments) {
    rpc::Client daemon = connect();
    if (arguments.has("ocsf")) {
        printOcsf(runOrWorkflow(daemon, arguments.operands[0]));
        return 0;
    }
    Json params = Json::object({{kind, arguments.operands[0]}});
    for (;;) {
        const rpc::Message page = daemon.call(kind + ".receipts", params);
        std::string out;
        for (const Json& receipt : page.head["receipts"].items()) {
            out += (arguments.has("json") ? receipt.dump() : eventLine(receipt)) + "\n";
            params.set("after", receipt["seq"]);
        }
        if (out.empty()) {
            return 0;
        }
        print(out);
    }
}

const bool eventsVerb =
    add({"events",
         "RUN",
         "Print a run's receipts, one a line",
         {jsonOption, {"ocsf", nullptr, "Print them as OCSF events; RUN may be a workflow"}},
         [](const Arguments& arguments) { return printEvents("run", arguments); }});
const bool workflowEventsVerb =
    add({"workflow events",
         "WORKFLOW",
         "Print a workflow's own receipts, one a line",
         {jsonOption, {"ocsf", nullptr, "Print them, and those of its runs, as OCSF events"}},
         [](const Arguments& arguments) { return printEvents("workflow", arguments); }});

} // namespace
} // namespace nodgate::cli
