#include "app/cli/session.h"
#include "core/base/files.h"

namespace nodgate::cli {
namespace {

int setPolicy(const Arguments& arguments) {
    if (arguments.operands[1].empty()) {
        throw badInput("the policy's name is empty", "Give a file or a preset.");
    }
    Json params = about(arguments.operands[0])
                      .set("policy", arguments.operands[1])
                      .set("audit", arguments.has("audit"));
    params.set("cwd", fs::current_path().string()).set("env", rpc::environmentToJson());
    tellWarnings(connect().call("run.setPolicy", params).head);
    return 0;
}

const bool policySetVerb = add({"policy set",
                                "RUN FILE|PRESET",
                                "Replace a live run's policy, on open connections too",
                                {{"audit", nullptr, "Record its verdicts without enforcing them"}},
                                setPolicy});

} // namespace
} // namespace nodgate::cli
