#include "app/cli/session.h"
#include "core/storage/amounts.h"

namespace nodgate::cli {
namespace {

Json pruneParams(const Arguments& arguments) {
    Json params = Json::object({{"dry_run", arguments.has("dry-run")}});
    const Json age =
        arguments.has("older-than") ? Json(storage::parseAge(arguments.value("older-than"))) : Json();
    if (arguments.has("workflows") && age.isNull()) {
        throw badInput("--workflows needs --older-than",
                       "Give an age such as 30d, or 0 for all that have ended.");
    }
    if (!age.isNull() || arguments.has("caches")) {
        params.set("ages",
                   Json::object({{"runs", age},
                                 {"workflows", arguments.has("workflows") ? age : Json()},
                                 {"caches", arguments.has("caches") ? Json(age.integer()) : Json()}}));
    }
    return params;
}

void printPruned(const Json& result, bool dryRun) {
    Table rows;
    for (const Json& each : result["removed"].items()) {
        rows.push_back({dryRun ? "would remove" : "removed", each["kind"].str(), each["id"].str(),
                        storage::formatSize(each["bytes"].integer()) + "  " + each["name"].str()});
    }
    for (const char* outcome : {"kept", "failed"}) {
        for (const Json& each : result[outcome].items()) {
            rows.push_back({outcome, each["kind"].str(), each["id"].str(), each["reason"].str()});
        }
    }
    printTable(rows);
    if (!result["limited"].boolean()) {
        print("Everything is kept forever, so nothing is due. Give --older-than, or see `nodgate storage set "
              "--help`.\n");
    } else if (result["removed"].items().empty()) {
        print("Nothing to remove.\n");
    } else {
        print(storage::formatSize(result["bytes"].integer()) + (dryRun ? " would be freed.\n" : " freed.\n"));
    }
    if (result["compacted"].integer() > 0) {
        print("The database has given " + storage::formatSize(result["compacted"].integer()) +
              " back to the disk.\n");
    }
}

int pruneState(const Arguments& arguments) {
    const Json params = pruneParams(arguments);
    const Json result = connect().call("storage.prune", params).head;
    arguments.has("json") ? print(result.dump() + "\n") : printPruned(result, arguments.has("dry-run"));
    return result["failed"].items().empty() ? 0 : 1;
}

const bool pruneVerb =
    add({"prune",
         "",
         "Remove what is past its time, but never unlanded work",
         {{"dry-run", nullptr, "Only say what would go", 'n'},
          {"older-than", "AGE",
           "In place of the settings: runs that ended this long ago, such as 30d; 0 for all"},
          {"workflows", nullptr, "With --older-than: workflows too, with their artifacts"},
          {"caches", nullptr, "Package caches that no run uses; with --older-than, for that long"},
          jsonOption},
         pruneState});

} // namespace
} // namespace nodgate::cli
