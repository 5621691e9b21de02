#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int listAgents(const Arguments& arguments) {
    const Json catalog = connect().call("catalog", Json::object({{"env", rpc::environmentToJson()}})).head;
    Table rows{{"NAME", "TITLE", "STATE", "DETAIL"}};
    for (const Json& agent : catalog["agents"].items()) {
        const bool found = agent["available"].boolean();
        rows.push_back({agent["name"].str(), agent["title"].str(), found ? "found" : "unusable",
                        agent[found ? "program" : "problem"].str()});
        if (!agent["file"].str().empty()) {
            rows.push_back({"", "", "", "from " + agent["file"].str()});
        }
    }
    arguments.has("json") ? print(catalog["agents"].dump() + "\n") : printTable(rows);
    return 0;
}

const bool agentsVerb =
    add({"agents", "", "List the agent profiles, and where each program is", {jsonOption}, listAgents});

} // namespace
} // namespace nodgate::cli
