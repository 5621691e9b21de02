#include "app/cli/deliveries.h"
#include "core/base/text.h"

namespace nodgate::cli {
namespace {

int printWebhooks(const Arguments& arguments) {
    const Json webhooks = connect().call("webhook.list").head["webhooks"];
    if (arguments.has("json")) {
        print(webhooks.dump() + "\n");
        return 0;
    }
    Table rows{withDeliveryHeadings({"ID", "URL", "EVENTS"})};
    for (const Json& webhook : webhooks.items()) {
        rows.push_back(withDeliveryCells(
            {webhook["id"].str(), webhook["url"].str(), join(webhook["events"].toStrings(), ",")}, webhook));
    }
    rows.size() > 1 ? printTable(rows) : tell("there are no webhooks. `nodgate webhook add URL` adds one.");
    return 0;
}

const bool webhookLsVerb = add(
    {"webhook ls", "", "List the webhooks, with their backlog and last error", {jsonOption}, printWebhooks});

} // namespace
} // namespace nodgate::cli
