#include "app/cli/grants.h"

#include "app/cli/session.h"
#include "core/base/clock.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::cli {

void printGrant(const Json& grant) {
    Table rows{{grant["id"].str(), grant["words"].str()}};
    for (const std::string& line : split(grant["rule"].str(), '\n')) {
        rows.push_back({rows.size() == 1 ? "  rule" : "", line});
    }
    const Json& expiry = grant["expires_ms"];
    rows.push_back({"  scope", grant["scope"].str() +
                                   (expiry.isNull() ? "" : ", expires " + formatTime(expiry.integer()))});
    rows.push_back({"  made", join({formatTime(grant["created_ms"].integer()), "by", grant["by"].str(),
                                    "in run", grant["run"].str(), grant["run_name"].str()},
                                   " ")});
    rows.push_back({"  uses", grant["uses"].dump()});
    printTable(rows);
}

namespace {

int listGrants(const Arguments& arguments) {
    const Json reply = connect().call("grant.list").head;
    const std::string& problem = reply["problem"].str();
    if (arguments.has("json")) {
        print(reply["grants"].dump() + "\n");
    } else if (reply["grants"].items().empty()) {
        print("No grant is in force.\n");
    } else {
        std::ranges::for_each(reply["grants"].items(), printGrant);
    }
    if (!problem.empty()) {
        throw refused(problem);
    }
    return 0;
}

const bool grantsVerb = add({"grants", "", "List the lasting answers in force", {jsonOption}, listGrants});

} // namespace
} // namespace nodgate::cli
