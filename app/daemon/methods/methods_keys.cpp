// Replacing the user's key, and the list of signers whose evidence the user trusts.

#include "app/daemon/methods/methods.h"
#include "core/receipts/signers.h"

namespace nodgate::server {
namespace {

void replyKeys(const Invocation& in) {
    const receipts::Keyring& keys = in.supervisor.services().keys;
    in.call.reply(Json::object({{"key", keys.current().publicText()}, {"keys", keys.listing()}}));
}

void replyChangedKeys(const Invocation& in) {
    // Identities act for the current key, and lose what a distrusted one vouched for.
    in.supervisor.services().observer.identitiesChanged();
    replyKeys(in);
}

void rotateKey(const Invocation& in) {
    in.requirePerson();
    in.supervisor.services().keys.rotate(in.params["leaked"].boolean());
    replyChangedKeys(in);
}

void distrustKey(const Invocation& in) {
    in.requirePerson();
    const auto key = receipts::PublicKey::parse(in.params["key"].str());
    if (!key) {
        throw badInput("the key is not a public key", "Give one that `nodgate key ls` prints.");
    }
    in.supervisor.services().keys.distrust(*key);
    replyChangedKeys(in);
}

void listEvidenceSigners(const Invocation& in) {
    in.call.reply(
        Json::object({{"signers", receipts::evidenceSigners(in.supervisor.services().paths).all()}}));
}

void changeEvidenceSigners(const Invocation& in, const std::function<void(receipts::Signers&)>& change) {
    in.requirePerson();
    const Paths& paths = in.supervisor.services().paths;
    receipts::Signers signers = receipts::evidenceSigners(paths);
    change(signers);
    receipts::saveEvidenceSigners(paths, signers);
    in.call.reply(Json::object({{"signers", signers.all()}}));
}

void addEvidenceSigner(const Invocation& in) {
    changeEvidenceSigners(
        in, [&in](receipts::Signers& all) { all.add(in.params["key"].str(), in.params["name"].str()); });
}

void removeEvidenceSigner(const Invocation& in) {
    changeEvidenceSigners(
        in, [&in](receipts::Signers& all) { all.remove(in.params["key"].str(), "nodgate signer ls"); });
}

} // namespace

MethodTable keyMethods() {
    return {{"key", replyKeys},
            {"key.rotate", rotateKey},
            {"key.distrust", distrustKey},
            {"signer.list", listEvidenceSigners},
            {"signer.add", addEvidenceSigner},
            {"signer.remove", removeEvidenceSigner}};
}

} // namespace nodgate::server
