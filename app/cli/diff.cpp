#include "app/cli/session.h"
#include "core/base/text.h"

#include <unistd.h>

namespace nodgate::cli {
namespace {

int printDiff(const Arguments& arguments) {
    const auto [head, patch] = connect().call("run.diff", about(arguments.operands[0]));
    tellWarnings(head);
    // A file or a pipe gets the exact bytes. A terminal would obey the escapes in them.
    print(::isatty(STDOUT_FILENO) == 1 ? revealed(patch, Layout::KeepLines) : patch);
    return 0;
}

const bool diffVerb =
    add({"diff", "RUN", "Print a run's changes as a patch that `git apply` takes", {}, printDiff});

} // namespace
} // namespace nodgate::cli
