#include "app/cli/session.h"
#include "core/base/files.h"
#include "core/base/text.h"

namespace nodgate::cli {
namespace {

int printSigners(const Arguments& arguments, const char* method, const Json& params) {
    const Json signers = connect().call(method, params).head["signers"];
    std::vector<std::vector<std::string>> rows{{"NAME", "KEY"}};
    for (const Json& signer : signers.items()) {
        rows.push_back({signer["name"].str(), signer["key"].str()});
    }
    arguments.has("json") ? print(signers.dump() + "\n") : printTable(rows);
    return 0;
}

int trustSigner(const Arguments& arguments) {
    constexpr std::size_t largestKeyFile = 4096;
    const std::string& given = arguments.operands[0];
    std::error_code missing;
    const bool inFile = !given.starts_with("ed25519:") && fs::exists(given, missing);
    return printSigners(arguments, "skill.trust",
                        Json::object({{"key", cleanText(inFile ? readFile(given, largestKeyFile) : given)},
                                      {"name", arguments.value("name")}}));
}

int distrustSigner(const Arguments& arguments) {
    return printSigners(arguments, "skill.distrust", Json::object({{"key", arguments.operands[0]}}));
}

int listSigners(const Arguments& arguments) {
    return printSigners(arguments, "skill.signers", Json::object());
}

const bool skillTrustVerb = add({"skill trust",
                                 "KEY|FILE",
                                 "Accept the skills that a key signs",
                                 {{"name", "NAME", "Whose key it is"}, jsonOption},
                                 trustSigner});
const bool skillDistrustVerb =
    add({"skill distrust", "KEY|NAME", "Refuse a signer's skills from now on", {jsonOption}, distrustSigner});
const bool skillSignersVerb =
    add({"skill signers", "", "List the keys whose skills you accept", {jsonOption}, listSigners});

} // namespace
} // namespace nodgate::cli
