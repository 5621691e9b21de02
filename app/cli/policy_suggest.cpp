#include "app/cli/recorded_run.h"
#include "app/cli/verb.h"
#include "core/drafting/suggest.h"

namespace nodgate::cli {
namespace {

int suggestPolicy(const Arguments& arguments) {
    const RecordedRun run = RecordedRun::fetch(arguments.operands.front());
    printDraft(drafting::suggest(run.history, run.policy));
    if (!run.sealed) {
        tell("The run has not ended, so it may come to need more.");
    }
    return 0;
}

const bool policySuggestVerb =
    add({"policy suggest", "RUN", "Print the least policy that a run needed", {}, suggestPolicy});

} // namespace
} // namespace nodgate::cli
