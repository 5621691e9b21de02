#include "core/identity/delegation.h"

namespace nodgate::identity {
namespace {

Identity identityIn(const Json& delegation) {
    Identity identity;
    for (const Json& link : delegation["chain"].items()) {
        identity.chain.push_back({link["credential"], link["voucher"]});
    }
    return identity;
}

} // namespace

Json delegate(const Identity& identity, const SigningKey& key, const std::string& run,
              const std::string& policy, std::int64_t score) {
    Json chain = Json::array();
    for (const Papers& papers : identity.chain) {
        chain.push(Json::object({{"credential", papers.credential}, {"voucher", papers.voucher}}));
    }
    const Json grant = Json::object({{"run", run}, {"policy", policy}, {"score", score}});
    return Json::object(
        {{"chain", chain}, {"grant", signStatement(key, Purpose::Delegation, "delegation", grant)}});
}

std::string delegationProblem(const Json& delegation, std::string_view userKey, std::string_view run,
                              std::string_view policy) {
    const Identity identity = identityIn(delegation);
    if (identity.chain.empty() || identity.chain.size() > longestChain) {
        return "the delegation names no identity, or too many";
    }
    if (std::string fault = identity.problem(userKey); !fault.empty()) {
        return fault;
    }
    const Json& grant = delegation["grant"];
    if (!isStatement(grant, identity.key(), Purpose::Delegation, "delegation")) {
        return "the delegation is not signed by the identity " + identity.name();
    }
    if (grant["run"].str() != run || grant["policy"].str() != policy) {
        return "the delegation is for another run or policy";
    }
    return {};
}

Json delegateOf(const Json& delegation) {
    const Identity identity = identityIn(delegation);
    if (identity.chain.empty()) {
        return {};
    }
    const Json& grant = delegation["grant"];
    Json summary = Json::object({{"name", identity.name()},
                                 {"key", identity.key()},
                                 {"user", identity.user()},
                                 {"tier", trust::tierName(identity.tier(grant["time_ms"].integer()))},
                                 {"score", grant["score"]}});
    for (std::size_t at = 0; at + 1 < identity.chain.size(); ++at) {
        summary.set("above", Json(summary["above"]).push(identity.chain[at].key()));
    }
    return summary;
}

} // namespace nodgate::identity
