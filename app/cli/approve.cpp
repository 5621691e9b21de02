#include "app/cli/grants.h"
#include "app/cli/session.h"
#include "core/base/text.h"
#include "core/grants/grant.h"

namespace nodgate::cli {
namespace {

int approve(const Arguments& arguments) {
    const std::string scope = toLower(trimmed(arguments.value("for", "once")));
    Json params = Json::object({{"approval", arguments.operands[0]}, {"verdict", "allow"}, {"scope", scope}});
    if (const auto seconds = grants::parseDuration(scope)) {
        params.set("scope", "time").set("seconds", *seconds);
    }
    const Json reply = connect().call("approval.answer", params).head;
    if (arguments.has("json")) {
        print(reply.dump() + "\n");
    } else if (reply.has("grant")) {
        printGrant(reply["grant"]);
    }
    return 0;
}

const bool approveVerb =
    add({"approve",
         "ID",
         "Let a waiting request through",
         {{"for", "once|run|repo|DURATION",
           "This request (the default), or also its like: in this run, in this repository, "
           "or there for a time such as 15m or 2h"},
          jsonOption},
         approve});

} // namespace
} // namespace nodgate::cli
