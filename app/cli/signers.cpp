// The two lists of signers: for evidence, and for skills.

#include "app/cli/public_key.h"
#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

using SignerCommand = std::function<int(const Arguments&)>;

int printSigners(const Arguments& arguments, const char* method, const Json& params) {
    const Json signers = connect().call(method, params).head["signers"];
    Table rows{{"NAME", "KEY"}};
    for (const Json& signer : signers.items()) {
        rows.push_back({signer["name"].str(), signer["key"].str()});
    }
    arguments.has("json") ? print(signers.dump() + "\n") : printTable(rows);
    return 0;
}

SignerCommand addingSigner(const char* method) {
    return [method](const Arguments& arguments) {
        const std::string key = readPublicKey(arguments.operands[0], "the signer", signersKeyRemedy).text();
        return printSigners(arguments, method,
                            Json::object({{"key", key}, {"name", arguments.value("name")}}));
    };
}

SignerCommand removingSigner(const char* method) {
    return [method](const Arguments& arguments) {
        return printSigners(arguments, method, Json::object({{"key", arguments.operands[0]}}));
    };
}

SignerCommand listingSigners(const char* method) {
    return [method](const Arguments& arguments) { return printSigners(arguments, method, Json::object()); };
}

const Option signerNameOption{"name", "NAME", "Whose key it is"};

const bool signerAddVerb = add({"signer add",
                                "KEY|FILE",
                                "Trust the evidence that a key signs",
                                {signerNameOption, jsonOption},
                                addingSigner("signer.add")});
const bool signerRmVerb = add({"signer rm",
                               "KEY|NAME",
                               "Stop trusting a signer's evidence",
                               {jsonOption},
                               removingSigner("signer.remove")});
const bool signerLsVerb = add(
    {"signer ls", "", "List the keys whose evidence you trust", {jsonOption}, listingSigners("signer.list")});

const bool skillTrustVerb = add({"skill trust",
                                 "KEY|FILE",
                                 "Accept the skills that a key signs",
                                 {signerNameOption, jsonOption},
                                 addingSigner("skill.trust")});
const bool skillDistrustVerb = add({"skill distrust",
                                    "KEY|NAME",
                                    "Refuse a signer's skills from now on",
                                    {jsonOption},
                                    removingSigner("skill.distrust")});
const bool skillSignersVerb = add({"skill signers",
                                   "",
                                   "List the keys whose skills you accept",
                                   {jsonOption},
                                   listingSigners("skill.signers")});

} // namespace
} // namespace nodgate::cli
