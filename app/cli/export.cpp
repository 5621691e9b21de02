#include "app/cli/session.h"
#include "core/base/files.h"

namespace nodgate::cli {
namespace {

int exportRun(const Arguments& arguments) {
    if (arguments.value("output").empty()) {
        throw badInput("export needs a file to write", "Usage: nodgate export RUN -o FILE.zip");
    }
    const fs::path out = fs::absolute(arguments.value("output"));
    if (!connect()
             .call("run.export", about(arguments.operands[0]).set("path", out.string()))
             .head["sealed"]
             .boolean()) {
        tell("the run has not ended, so the bundle is not sealed; `nodgate verify` gives 3 for it.");
    }
    return 0;
}

const bool exportVerb = add({"export",
                             "RUN",
                             "Write a run's evidence as a signed bundle",
                             {{"output", "FILE.zip", "Where to write it", 'o'}},
                             exportRun});

} // namespace
} // namespace nodgate::cli
