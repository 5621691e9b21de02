#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int listCheckpoints(const Arguments& arguments) {
    const Json checkpoints =
        connect().call("run.checkpoints", about(arguments.operands[0])).head["checkpoints"];
    Table rows{{"ID", "TIME", "FILES CHANGED", "REASON"}};
    for (const Json& each : checkpoints.items()) {
        rows.push_back(
            {each["id"].str(), each["time"].str(), each["changed_files"].dump(), each["reason"].str()});
    }
    arguments.has("json") ? print(checkpoints.dump() + "\n") : printTable(rows);
    return 0;
}

const bool checkpointsVerb = add(
    {"checkpoints", "RUN", "List the states that a run can be rewound to", {jsonOption}, listCheckpoints});

} // namespace
} // namespace nodgate::cli
