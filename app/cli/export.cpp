#include "app/cli/export.h"

#include "core/base/files.h"
#include "core/inspect/inspect.h"
#include "core/terminal/plain_text.h"

#include <set>

namespace nodgate::cli {

void warnOfCredentials(rpc::Client& daemon, const std::string& run, const std::string& place) {
    std::set<std::string> found;
    const auto scan = [&](std::string_view text, const char* where) {
        for (const Finding& finding : inspect::scanText(text, where)) {
            if (finding.kind == "secret") {
                found.insert(place + finding.where + " holds " + finding.detail);
            }
        }
    };
    terminal::PlainText plain;
    readOutput(daemon, run, false,
               [&](std::string_view bytes) { scan(plain.feed(bytes), "transcript.cast"); });
    if (daemon.call("run.get", about(run)).head["diff_error"].str().empty()) {
        scan(daemon.call("run.diff", about(run)).body, "changes.patch");
    }
    for (const std::string& sentence : found) {
        tell("warning: " + sentence + ". Revoke it before you share the bundle.");
    }
}

void tellOfPastKey(const Json& exported) {
    const std::string& signer = exported["signer"].str();
    if (exported["signer_state"].str() == "retired") {
        tell("it began before your key was rotated, so it verifies with the past key " + signer + ".");
    } else if (exported["signer_state"].str() == "distrusted") {
        tell("warning: it is signed by " + signer +
             ", which you no longer trust. The signature does not show that you made the bundle.");
    }
}

namespace {

int exportRun(const Arguments& arguments) {
    if (arguments.value("output").empty()) {
        throw badInput("export needs a file to write", "Usage: nodgate export RUN -o FILE.zip");
    }
    const fs::path out = fs::absolute(arguments.value("output"));
    rpc::Client daemon = connect();
    const Json exported =
        daemon.call("run.export", about(arguments.operands[0]).set("path", out.string())).head;
    tellOfPastKey(exported);
    if (!exported["sealed"].boolean()) {
        tell("the run has not ended, so the bundle is not sealed; `nodgate verify` gives 3 for it.");
    }
    warnOfCredentials(daemon, arguments.operands[0]);
    return 0;
}

const bool exportVerb = add({"export",
                             "RUN",
                             "Write a run's evidence as a signed bundle",
                             {{"output", "FILE.zip", "Where to write it", 'o'}},
                             exportRun});

} // namespace
} // namespace nodgate::cli
