#include "core/proxy/named_operations.h"

#include "core/operations/describe.h"
#include "core/policy/body.h"

namespace nodgate::proxy {
namespace {

Json operationsIn(const Subject& subject, const Action& action) {
    if (const auto* sql = std::get_if<SqlText>(&action)) {
        return operations::describeSql(sql->text);
    }
    const auto* request = std::get_if<HttpRequest>(&action);
    if (request != nullptr && subject.talk == Talk::Mcp) {
        return operations::describeToolCalls(subject.endpoint.host, callsIn(*request).messages);
    }
    if (request == nullptr || !operations::resemblesGitOrGraphql(*request)) {
        return {};
    }
    policy::Body body(request->headers, request->body);
    return operations::describeRequest(*request, body.text());
}

} // namespace

Json namedOperations(const Subject& subject, const Action& action, const Concealer& concealer) {
    Json named = operationsIn(subject, action);
    if (named.items().empty()) {
        return {};
    }
    // The agent chooses the names, so one may be a secret.
    if (const std::string text = named.dump(); concealer.text(text) != text) {
        return Json::array({Json::object({{"kind", named.items().front()["kind"]}, {"opaque", true}})});
    }
    return named;
}

} // namespace nodgate::proxy
