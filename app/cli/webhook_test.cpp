#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int tryWebhook(const Arguments& arguments) {
    connect().call("webhook.test",
                   Json::object({{"webhook", arguments.operands[0]}, {"env", rpc::environmentToJson()}}));
    print("The webhook took the test event.\n");
    return 0;
}

const bool webhookTestVerb =
    add({"webhook test", "ID", "Send a webhook one signed test event", {}, tryWebhook});

} // namespace
} // namespace nodgate::cli
