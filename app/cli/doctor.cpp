#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int examineMachine(const Arguments& arguments) {
    const Json report = connect().call("doctor", Json::object({{"env", rpc::environmentToJson()}})).head;
    std::vector<std::vector<std::string>> rows;
    for (const Json& check : report["checks"].items()) {
        const char* const fault = check["required"].boolean() ? "FAILED" : "absent";
        rows.push_back({check["ok"].boolean() ? "ok" : fault, check["title"].str(), check["detail"].str()});
        if (!check["ok"].boolean()) {
            rows.push_back({"", "", check["remedy"].str()});
        }
    }
    arguments.has("json") ? print(report.dump() + "\n") : printTable(rows);
    return report["ok"].boolean() ? 0 : 1;
}

const bool doctorVerb =
    add({"doctor", "", "Show what this machine can enforce, with remedies", {jsonOption}, examineMachine});

} // namespace
} // namespace nodgate::cli
