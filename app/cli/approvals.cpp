#include "app/cli/session.h"
#include "core/base/clock.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::cli {
namespace {

void addPayloadRows(Table& rows, const Json& approval) {
    // An answer to a request is about all of its text.
    const std::size_t shownBytes = approval["via"].str() == "tool" ? SIZE_MAX : 2000;
    const Json& request = approval["request"];
    if (approval.has("artifacts") && request["body_size"].integer() > 0) {
        const std::string cut = request["body_truncated"].boolean() ? "…" : "";
        for (const std::string& line :
             split(trimmed(elided(request["body"].str() + cut, shownBytes)), '\n')) {
            rows.push_back({"", "| " + line});
        }
    } else if (request["body_size"].integer() > 0) {
        rows.push_back(
            {approval["via"].str() == "tool" ? "  agent's text" : "  body",
             request["body_size"].dump() + " bytes: " + elided(request["body"].str(), shownBytes)});
    }
}

void addScopeRows(Table& rows, const Json& approval) {
    std::string lastRule;
    for (const Json& offer : approval["scopes"].items()) {
        const std::string& scope = offer["scope"].str();
        rows.push_back({"  --for " + (scope == "time" ? "DURATION" : scope), offer["words"].str()});
        const bool same = std::exchange(lastRule, offer["rule"].str()) == offer["rule"].str();
        for (const std::string& line : split(same ? "(the same rule)" : lastRule, '\n')) {
            rows.push_back({"", "  " + line});
        }
    }
    if (!approval["scope_limit"].str().empty()) {
        rows.push_back({"  limit", "No answer outlasts this run, since " + approval["scope_limit"].str()});
    }
}

void printApproval(const Json& approval) {
    const Json& request = approval["request"];
    const std::int64_t secondsLeft = (approval["expires_ms"].integer() - nowMs()) / 1000;
    Table rows{{approval["id"].str(), request["url"].str().empty()
                                          ? approval["summary"].str()
                                          : request["method"].str() + " " + request["url"].str()},
               {approval.has("workflow") ? "  workflow" : "  run",
                approval["run"].str() + " " + approval["run_name"].str()},
               {"  rule", approval["rule"].str() + ": " + approval["reason"].str()},
               {"  waiting",
                approval["count"].dump() + " request(s), denied in " + std::to_string(secondsLeft) + " s"}};
    for (const auto& [label, key] : {std::pair{"  program", "program"},
                                     {"  folder", "cwd"},
                                     {"  its identity", "identity"},
                                     {"  its tier", "tier"}}) {
        if (approval.has(key)) {
            rows.push_back({label, approval[key].str()});
        }
    }
    for (const auto& [label, key] : {std::pair{"  path", "paths"}, {"  also", "also"}}) {
        for (const Json& item : approval[key].items()) {
            rows.push_back({label, item.str()});
        }
    }
    for (const Json& artifact : approval["artifacts"].items()) {
        rows.push_back({"  artifact", artifact["name"].str() + ", sha256 " + artifact["sha256"].str()});
        rows.push_back({"", "`nodgate workflow artifact " + approval["workflow"].str() + " " +
                                artifact["sha256"].str().substr(0, 12) + "` prints all of it"});
    }
    for (const Json& other : approval["signed"].items()) {
        rows.push_back({"  approved", other["artifact"].str() + " by " + other["by"].str()});
    }
    for (const Json& finding : approval["findings"].items()) {
        rows.push_back({"  finding", finding["id"].str() + " in " + finding["where"].str() + ": " +
                                         finding["detail"].str()});
    }
    addPayloadRows(rows, approval);
    addScopeRows(rows, approval);
    printTable(rows);
}

int listAnswers(const Arguments& arguments) {
    const Json answers = connect().call("approval.history").head["answers"];
    if (arguments.has("json")) {
        print(answers.dump() + "\n");
        return 0;
    }
    Table rows{{"TIME", "RUN", "ANSWER", "FOR", "BY", "SUMMARY"}};
    for (const Json& answer : answers.items()) {
        rows.push_back({answer["time"].str(), answer["run"].str(), answer["verdict"].str(),
                        answer["scope"].str(), answer["by"].str(), answer["summary"].str()});
    }
    answers.items().empty() ? print("Nothing has been answered.\n") : printTable(rows);
    return 0;
}

int listApprovals(const Arguments& arguments) {
    if (arguments.has("history")) {
        return listAnswers(arguments);
    }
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
    add({"approvals",
         "",
         "List what waits for your answer",
         {jsonOption, {"history", nullptr, "List the latest answers of all runs instead"}},
         listApprovals});

} // namespace
} // namespace nodgate::cli
