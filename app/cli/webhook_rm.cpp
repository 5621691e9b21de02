#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int forgetWebhook(const Arguments& arguments) {
    connect().call("webhook.remove", Json::object({{"webhook", arguments.operands[0]}}));
    return 0;
}

const bool webhookRmVerb = add({"webhook rm", "ID", "Remove a webhook and its secret", {}, forgetWebhook});

} // namespace
} // namespace nodgate::cli
