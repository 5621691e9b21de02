#include "app/api/routes.h"
#include "core/policy/check.h"

namespace nodgate::api {
namespace {

void approve(const Route& route, Json& params, Exchange& exchange) {
    forward(route, params.set("verdict", "allow"), exchange);
}

void deny(const Route& route, Json& params, Exchange& exchange) {
    forward(route, params.set("verdict", "deny"), exchange);
}

void check(const Route& /*route*/, Json& params, Exchange& exchange) {
    const policy::Policy rules = policy::load(params.has("policy") ? params["policy"].str() : "balanced",
                                              fs::path(exchange.site().cwd) / params["cwd"].str());
    exchange.reply(200, policy::toJson(policy::checkAction(rules, params["action"].dump())));
}

} // namespace

Routes approvalRoutes() {
    using enum Field::Type;
    const Field digest{"digest", Text,
                       "The approval's digest as it was seen; the answer is refused for another"};
    // clang-format off
    return {
        {"GET", "/approvals", "listApprovals", "What waits, oldest first", "approval.list", "Approvals"},
        {"GET", "/approvals/history", "listAnswers", "What was answered, newest first", "approval.history",
         "Answers",
         {{"limit", Number, "How many: 200 by default, up to 1000"}, {"before", Number, "An earlier reply's next"}}},
        {"POST", "/approvals/{approval}/approve", "approve", "Let what waits go ahead", "approval.answer", "Answered",
         {{"scope", Text, "once (the default), run, repo or time"},
          {"seconds", Number, "How long the scope time lasts"},
          digest},
         approve},
        {"POST", "/approvals/{approval}/deny", "deny", "Refuse what waits", "approval.answer", "Answered",
         {{"note", Text, "What the agent is told"}, digest}, deny},
        {"GET", "/grants", "listGrants", "The grants in force", "grant.list", "Grants"},
        {"DELETE", "/grants/{grant}", "revokeGrant", "End a grant at once", "grant.revoke", "Revoked"},
        {"POST", "/check", "check", "Decide an action without acting", nullptr, "Decision",
         {{"action", Object, "An action as nodgate check reads it", true},
          {"policy", Text, "A preset or a file; by default balanced"},
          cwdField},
         check},
    };
    // clang-format on
}

} // namespace nodgate::api
