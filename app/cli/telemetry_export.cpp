#include "app/cli/deliveries.h"

namespace nodgate::cli {
namespace {

int exportTrace(const Arguments& arguments) {
    rpc::Client daemon = connect();
    const Json record = runOrWorkflow(daemon, arguments.operands[0]);
    const Json params = Json::object({{record.has("nodes") ? "workflow" : "run", record["id"]},
                                      {"endpoint", arguments.value("endpoint")},
                                      {"decisions", arguments.has("spans-only") ? Json(false) : Json()},
                                      {"env", rpc::environmentToJson()}});
    const Json sent = daemon.call("telemetry.export", params).head;
    print(arguments.has("json") ? sent.dump() + "\n"
                                : "Spans sent: " + sent["spans"].dump() + ". Decisions sent: " +
                                      std::to_string(sent["decisions"].integer()) + ".\n");
    return 0;
}

const bool telemetryExportVerb = add({"telemetry export",
                                      "RUN|WORKFLOW",
                                      "Send the spans and decisions of an ended run or workflow",
                                      {{"endpoint", "URL", "A collector other than the one that is set"},
                                       {"spans-only", nullptr, "For a collector that takes no logs"},
                                       jsonOption},
                                      exportTrace});

} // namespace
} // namespace nodgate::cli
