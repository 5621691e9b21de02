#include "app/cli/session.h"
#include "core/base/clock.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::cli {
namespace {

void printApproval(const Json& approval) {
    constexpr std::size_t shownBytes = 2000;
    const Json& request = approval["request"];
    const std::int64_t secondsLeft = (approval["expires_ms"].integer() - nowMs()) / 1000;
    std::vector<std::vector<std::string>> rows{
        {approval["id"].str(), request["url"].str().empty()
                                   ? approval["summary"].str()
                                   : request["method"].str() + " " + request["url"].str()},
        {"  run", approval["run"].str() + " " + approval["run_name"].str()},
        {"  rule", approval["rule"].str() + ": " + approval["reason"].str()},
        {"  waiting",
         approval["count"].dump() + " request(s), denied in " + std::to_string(secondsLeft) + " s"}};
    for (const auto& [label, key] : {std::pair{"  program", "program"}, {"  folder", "cwd"}}) {
        if (approval.has(key)) {
            rows.push_back({label, approval[key].str()});
        }
    }
    for (const auto& [label, key] : {std::pair{"  path", "paths"}, {"  also", "also"}}) {
        for (const Json& item : approval[key].items()) {
            rows.push_back({label, item.str()});
        }
    }
    for (const Json& finding : approval["findings"].items()) {
        rows.push_back({"  finding", finding["id"].str() + " in " + finding["where"].str() + ": " +
                                         finding["detail"].str()});
    }
    if (request["body_size"].integer() > 0) {
        rows.push_back(
            {"  body", request["body_size"].dump() + " bytes: " + elided(request["body"].str(), shownBytes)});
    }
    printTable(rows);
}

int listApprovals(const Arguments& arguments) {
    const Json approvals = connect().call("approval.list").head["approvals"];
    if (arguments.has("json")) {
        print(approvals.dump() + "\n");
    } else if (approvals.items().empty()) {
        print("Nothing is waiting.\n");
    } else {
        std::ranges::for_each(approvals.items(), printApproval);
    }
    return 0;
}

const bool approvalsVerb =
    add({"approvals", "", "List what waits for your answer", {jsonOption}, listApprovals});

} // namespace
} // namespace nodgate::cli
