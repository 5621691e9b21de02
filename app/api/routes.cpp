#include "app/api/routes.h"

#include "app/api/router.h"

namespace nodgate::api {

const Routes& allRoutes() {
    static const Routes all = [] {
        Routes routes{
            {"GET", "/openapi.json", "describe", "This description", nullptr, "Description", {}, describeApi},
            {"GET",
             "/events",
             "streamEvents",
             "Server-sent events: a snapshot, and then each change of a run, a workflow, approvals or grants",
             "subscribe",
             "text/event-stream",
             {},
             streamEvents},
            {"GET", "/key", "getKey", "The public key that signs the evidence", "key", "Key"}};
        for (const Routes& more : {runRoutes(), approvalRoutes(), teamRoutes()}) {
            routes.insert(routes.end(), more.begin(), more.end());
        }
        return routes;
    }();
    return all;
}

void answer(const http::Head& head, std::string_view body, Exchange& exchange) {
    Call call = callOf(allRoutes(), head, body);
    call.route.handler(call.route, call.params, exchange);
}

} // namespace nodgate::api
