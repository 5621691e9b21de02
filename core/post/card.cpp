#include "core/post/card.h"

namespace nodgate::post {
namespace {

constexpr std::string_view cardType = "mailbox";

} // namespace

Peer Card::seenBy(const Card& own) const {
    return {title(), identity, tier, workflowName, !workflow.empty() && workflow == own.workflow};
}

Json Card::signedBy(const identity::SigningKey& key) const {
    return identity::signStatement(key, identity::Purpose::Message, cardType,
                                   Json::object({{"run", run},
                                                 {"name", name},
                                                 {"workflow", workflow},
                                                 {"workflow_name", workflowName},
                                                 {"node", node},
                                                 {"identity", identity},
                                                 {"tier", tier},
                                                 {"box_key", boxKey}}));
}

Card Card::fromJson(const Json& statement) {
    return {statement["run"].str(),           statement["name"].str(),   statement["workflow"].str(),
            statement["workflow_name"].str(), statement["node"].str(),   statement["identity"].str(),
            statement["tier"].str(),          statement["box_key"].str()};
}

bool isSignedCard(const Json& statement, std::string_view identityKey) {
    return identity::isStatement(statement, identityKey, identity::Purpose::Message, cardType);
}

} // namespace nodgate::post
