#include "app/cli/session.h"
#include "core/storage/amounts.h"

namespace nodgate::cli {
namespace {

std::string sizeText(const Json& bytes) {
    return bytes.isNull() ? "off" : storage::formatSize(bytes.integer());
}

void printStorageSettings(const Json& settings) {
    const auto age = [&settings](const char* key) {
        return settings[key].isNull() ? "forever" : storage::formatAge(settings[key].integer());
    };
    print("Kept: ended runs " + age("keep_runs_ms") + ", ended workflows " + age("keep_workflows_ms") +
          ", unused caches " + age("keep_caches_ms") + ".\nQuotas: in total " +
          sizeText(settings["quota_total"]) + ", for one run " + sizeText(settings["quota_run"]) + ".\n");
}

void printLargestRuns(const Json::Array& runs) {
    constexpr std::size_t mostShown = 10;
    Table rows{{"LARGEST RUNS", "FILES", "EVIDENCE", "STATE", "NAME"}};
    for (std::size_t index = 0; index < std::min(runs.size(), mostShown); ++index) {
        const Json& run = runs[index];
        rows.push_back({run["id"].str(), sizeText(run["files"]), sizeText(run["evidence"]),
                        run["state"].str(), run["name"].str()});
    }
    if (!runs.empty()) {
        print("\n");
        printTable(rows);
    }
}

int showStorage(const Arguments& arguments) {
    const Json report = connect().call("storage.status").head;
    const bool broken = !report["problem"].str().empty();
    if (arguments.has("json")) {
        print(report.dump() + "\n");
        return broken ? 2 : 0;
    }
    Table rows;
    for (const auto& [part, bytes] : report["parts"].members()) {
        if (bytes.integer() > 0) {
            rows.push_back({part, sizeText(bytes)});
        }
    }
    rows.push_back({"total", sizeText(report["total"]),
                    "in " + report["folder"].str() + ", with " + sizeText(report["disk_free"]) + " free"});
    printTable(rows);
    printLargestRuns(report["runs"].items());
    print("\n");
    if (report["unread"].integer() > 0) {
        tell("warning: " + report["unread"].dump() +
             " places are closed or lie too deep, and were not counted");
    }
    if (broken) {
        throw badInput(report["problem"].str(), "Until it is mended, no run starts and nothing is pruned.");
    }
    printStorageSettings(report["settings"]);
    return 0;
}

int setStorage(const Arguments& arguments) {
    Json changes = Json::object();
    for (const auto& [option, value] : arguments.options) {
        if (std::string key = option; key != "json") {
            changes.set(key.replace(key.find('-'), 1, "."), value);
        }
    }
    if (changes.members().empty()) {
        throw badInput("there is nothing to set", "`nodgate storage set --help` lists the settings.");
    }
    const Json settings = connect().call("storage.set", changes).head;
    arguments.has("json") ? print(settings.dump() + "\n") : printStorageSettings(settings);
    return 0;
}

const bool storageVerb = add({"storage",
                              "",
                              "Show what takes the room, with the quotas and how long things are kept",
                              {jsonOption},
                              showStorage});
const bool storageSetVerb =
    add({"storage set",
         "",
         "Set quotas, and how long things are kept; `off` lifts one",
         {{"keep-runs", "AGE", "Remove ended runs that hold no unlanded work after this, such as 30d"},
          {"keep-workflows", "AGE", "Remove ended workflows, with their artifacts and runs, after this"},
          {"keep-caches", "AGE", "Remove package caches that have lain unused for this long"},
          {"quota-total", "SIZE", "Start no run while the state takes this much, such as 20GiB"},
          {"quota-run", "SIZE", "Pause a run that grows past this; stop it if it is unattended"},
          jsonOption},
         setStorage});

} // namespace
} // namespace nodgate::cli
