#include "app/cli/session.h"
#include "core/base/clock.h"

namespace nodgate::cli {
namespace {

int listRuns(const Arguments& arguments) {
    const Json runs = connect().call("run.list").head["runs"];
    if (arguments.has("json")) {
        print(runs.dump() + "\n");
        return 0;
    }
    Table rows{{"ID", "STATE", "ACTIVITY", "EXIT", "RUNTIME", "STARTED (UTC)", "NAME"}};
    for (const Json& run : runs.items()) {
        rows.push_back({run["id"].str(), run["state"].str(),
                        run["interrupted"].boolean() ? "interrupted" : run["activity"].str(),
                        run["exit_code"].isNull() ? "" : run["exit_code"].dump(), run["runtime"].str(),
                        formatTime(run["started_ms"].integer()).substr(0, 16), run["name"].str()});
    }
    printTable(rows);
    return 0;
}

const bool lsVerb = add({"ls", "", "List runs", {jsonOption}, listRuns});

} // namespace
} // namespace nodgate::cli
