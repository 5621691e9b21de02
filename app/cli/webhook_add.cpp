#include "app/cli/deliveries.h"
#include "core/base/text.h"

namespace nodgate::cli {
namespace {

int registerWebhook(const Arguments& arguments) {
    const std::string events = join(arguments.values("events"), ",");
    const Json params = Json::object({{"url", arguments.operands[0]},
                                      {"events", events.empty() ? Json() : Json::strings(split(events, ','))},
                                      {"trust", absoluteValue(arguments, "trust")},
                                      {"env", rpc::environmentToJson()}});
    const Json webhook = connect().call("webhook.add", params).head;
    if (arguments.has("json")) {
        print(webhook.dump() + "\n");
        return 0;
    }
    print(webhook["secret"].str() + "\n");
    tell("give the receiver this secret, which is not shown again. Then try `nodgate webhook test " +
         webhook["id"].str() + "`.");
    return 0;
}

const bool webhookAddVerb =
    add({"webhook add",
         "URL",
         "Tell a server of waiting approvals, and print the secret that signs",
         {{"events", "LIST",
           "approval.waiting (the default), approval.answered, run.ended, workflow.ended or all"},
          trustOption,
          jsonOption},
         registerWebhook});

} // namespace
} // namespace nodgate::cli
