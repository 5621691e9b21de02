#include "app/cli/session.h"
#include "core/base/text.h"

#include <unistd.h>

namespace nodgate::cli {
namespace {

void printFileList(const Json& files) {
    Table rows;
    for (const Json& file : files.items()) {
        const std::string& from = file["old_path"].str();
        const bool newMode = file["status"].str() != "added" && file["status"].str() != "deleted" &&
                             file["mode"] != file["old_mode"];
        rows.push_back(
            {file["status"].str(),
             file["binary"].boolean() ? "binary" : "+" + file["added"].dump() + " -" + file["removed"].dump(),
             join({from, from.empty() ? "" : " -> ", file["path"].str(),
                   newMode ? " (mode " + file["old_mode"].str() + " -> " + file["mode"].str() + ")" : ""},
                  "")});
    }
    printTable(rows);
}

int printDiff(const Arguments& arguments) {
    const auto [head, patch] = connect().call(
        "run.diff", about(arguments.operands[0]).set("repo", arguments.value("repo")).set("review", true));
    if (arguments.has("json")) {
        print(head.dump() + "\n");
        return 0;
    }
    if (arguments.has("stat")) {
        printFileList(head["files"]);
    } else {
        // A file or a pipe gets the exact bytes. A terminal would obey the escapes in them.
        print(::isatty(STDOUT_FILENO) == 1 ? revealed(patch, Layout::KeepLines) : patch);
    }
    tellWarnings(head);
    for (const Json& file : head["files"].items()) {
        for (const Json& flag : file["flags"].items()) {
            tell(revealed("look closely at " + file["path"].str() + ": " + flag["reason"].str()));
        }
    }
    return 0;
}

const bool diffVerb =
    add({"diff",
         "RUN",
         "Print a run's changes as a patch that `git apply` takes",
         {{"stat", nullptr, "List the files instead"},
          {"json", nullptr, "Print the files, their flags and the tree as JSON"},
          {"repo", "NAME", "Only this one of several repositories, without its name before each path"}},
         printDiff});

} // namespace
} // namespace nodgate::cli
