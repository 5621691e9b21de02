#include "core/identity/statement.h"

#include "core/base/clock.h"
#include "core/receipts/receipt.h"

namespace nodgate::identity {
namespace {

constexpr std::int64_t statementVersion = 1;

} // namespace

Json signStatement(const SigningKey& key, Purpose purpose, std::string_view type, const Json& members) {
    Json statement = Json::object({{"v", statementVersion}, {"type", type}});
    for (const auto& [name, value] : members.members()) {
        statement.set(name, value);
    }
    statement.set("time_ms", nowMs()).set("signer", key.publicText());
    return Json::parse(receipts::withSignature(key, purpose, statement.dump()));
}

Json restated(const SigningKey& key, Purpose purpose, const Json& statement) {
    Json::Object members = statement.members();
    std::erase_if(members, [](const Json::Member& member) { return member.first == "sig"; });
    return Json::parse(
        receipts::withSignature(key, purpose, Json(members).set("signer", key.publicText()).dump()));
}

bool isStatement(const Json& statement, std::string_view signer, Purpose purpose, std::string_view type) {
    const std::optional<PublicKey> key = PublicKey::parse(signer);
    return key && statement["v"].integer() == statementVersion && statement["type"].str() == type &&
           statement["signer"].str() == key->text() &&
           receipts::hasSignature(*key, purpose, statement.dump());
}

} // namespace nodgate::identity
