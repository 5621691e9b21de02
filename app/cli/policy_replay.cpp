#include "app/cli/recorded_run.h"
#include "app/cli/session.h"
#include "core/drafting/replay.h"

namespace nodgate::cli {
namespace {

Json replayedJson(const drafting::Recorded& old, const drafting::Replayed& next) {
    const auto ruling = [](Verdict verdict, const std::string& rule) {
        return Json::object({{"verdict", verdictName(verdict)}, {"rule", rule}});
    };
    return Json::object({{"seq", old.seq},
                         {"kind", old.kind},
                         {"summary", old.summary},
                         {"old", ruling(old.verdict, old.rule)},
                         {"new", ruling(next.verdict, next.rule)},
                         {"gap", next.gap}});
}

void printReplay(const Json& report) {
    const auto ruling = [](const Json& side) {
        return side["verdict"].str() + " (" + side["rule"].str() + ")";
    };
    const Json::Array& changes = report["changes"].items();
    Table rows{{"SEQ", "WAS", "WOULD BE", "ACTION"}};
    for (const Json& change : changes) {
        rows.push_back(
            {change["seq"].dump(), ruling(change["old"]), ruling(change["new"]), change["summary"].str()});
    }
    if (!changes.empty()) {
        printTable(rows);
    }
    print(report["changed"].dump() + " of " + report["decisions"].dump() + " decisions would change.\n");

    rows = {{"SEQ", "ACTION", "WHY"}};
    for (const Json& partial : report["partial"].items()) {
        rows.push_back({partial["seq"].dump(), partial["summary"].str(), partial["gap"].str()});
    }
    if (rows.size() > 1) {
        print("\n" + std::to_string(rows.size() - 1) + " could not be judged in full:\n");
        printTable(rows);
    }
}

int replayPolicy(const Arguments& arguments) {
    const policy::Policy next = policy::load(arguments.operands[1], {});
    const RecordedRun run = RecordedRun::fetch(arguments.operands[0]);
    Json::Array changes;
    Json::Array partial;
    for (const drafting::Recorded& recorded : run.history.decisions()) {
        const drafting::Replayed replayed = drafting::replay(recorded, run.policy, next);
        if (replayed.verdict != recorded.verdict) {
            changes.push_back(replayedJson(recorded, replayed));
        }
        if (!replayed.gap.empty()) {
            partial.push_back(replayedJson(recorded, replayed));
        }
    }
    const Json report = Json::object({{"decisions", run.history.decisions().size()},
                                      {"changed", changes.size()},
                                      {"changes", changes},
                                      {"partial", partial}});
    arguments.has("json") ? print(report.dump() + "\n") : printReplay(report);
    if (!next.network.limits.empty()) {
        tell("The budgets of network.limits are not replayed.");
    }
    return 0;
}

const bool policyReplayVerb = add({"policy replay",
                                   "RUN FILE|PRESET",
                                   "Show which of a run's decisions another policy would have changed",
                                   {jsonOption},
                                   replayPolicy});

} // namespace
} // namespace nodgate::cli
