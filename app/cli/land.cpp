#include "app/cli/session.h"
#include "core/base/text.h"

namespace nodgate::cli {
namespace {

int landRun(const Arguments& arguments) {
    Json params = about(arguments.operands[0]);
    params.set("files", Json::strings(arguments.values("file"))).set("squash", arguments.has("squash"));
    for (const char* name : {"branch", "message", "onto", "tree"}) {
        params.set(name, arguments.value(name));
    }
    const Json result = connect().call("run.land", params.set("env", rpc::environmentToJson())).head;
    tellWarnings(result);
    print((arguments.has("json") ? result.dump() : revealed(result["branch"].str())) + "\n");
    return 0;
}

const bool landVerb =
    add({"land",
         "RUN",
         "Make a branch of a run's changes in your repository, and print its name",
         {{"branch", "NAME", "The new branch; by default nodgate-ID"},
          {"file", "PATH", "Only this file; repeatable"},
          {"squash", nullptr, "One commit, in place of the agent's own"},
          {"message", "TEXT", "The message of the commit that nodgate makes", 'm'},
          {"onto", "REVISION", "Replay the changes on this commit, such as HEAD"},
          {"tree", "TREE", "Exactly this state, from `diff --json` or `checkpoints --json`"},
          jsonOption},
         landRun});

} // namespace
} // namespace nodgate::cli
