#include "app/api/routes.h"

#include <semaphore>

namespace nodgate::api {
namespace {

/// Half of the connections, so that streams cannot shut out the request that answers an approval.
std::counting_semaphore<> freeStreams(32);
constexpr auto quietTime = std::chrono::seconds(15);

std::string serverSentEvent(const Json& event) {
    return "event: " + event["event"].str() + "\ndata: " + event.dump() + "\n\n";
}

} // namespace

void streamEvents(const Route& route, Json& params, Exchange& exchange) {
    if (!freeStreams.try_acquire()) {
        throw Rejection(503, "the API has 32 event streams open, which is the limit", "Close some.",
                        {{"Retry-After", "1"}});
    }
    const std::shared_ptr<void> slot(nullptr, [](void*) { freeStreams.release(); });
    exchange.stream(
        route.reply,
        serverSentEvent(exchange.call(route.method, std::move(params)).head.set("event", "snapshot")));
    for (;;) {
        const auto message = exchange.nextMessage(Clock::now() + quietTime);
        if (!exchange.tokenHolds()) {
            return;
        }
        exchange.stream(route.reply, message ? serverSentEvent(message->head) : ": still here\n\n");
    }
}

} // namespace nodgate::api
