#include "core/policy/decide.h"

#include "core/policy/rules.h"

namespace nodgate::policy {
namespace {

std::optional<std::string> plainBody(const std::vector<Header>& /*headers*/, std::string_view body) {
    return std::string(body);
}

} // namespace

Decision decide(const Policy& policy, const Context& /*context*/, const Action& action) {
    if (const auto* request = std::get_if<HttpRequest>(&action)) {
        return applyNetworkRules(policy.network, *request, plainBody).decision;
    }
    if (const auto* connection = std::get_if<DatabaseConnection>(&action)) {
        return applyDatabaseRules(policy.network, *connection);
    }
    if (const auto* sql = std::get_if<SqlText>(&action)) {
        return applySqlRules(policy.sql, sql->text);
    }
    const auto* unparsed = std::get_if<Unparsed>(&action);
    return {Verdict::Ask, "unparsed",
            "The action was not understood, so it needs the user's approval: " +
                (unparsed != nullptr ? unparsed->reason : "this version does not read its kind")};
}

Decision decide(const Policy& policy, const Action& action) {
    return decide(policy, {}, action);
}

} // namespace nodgate::policy
