#include "app/cli/public_key.h"
#include "app/cli/session.h"
#include "core/base/clock.h"
#include "core/base/paths.h"
#include "core/receipts/keyring.h"

namespace nodgate::cli {
namespace {

constexpr const char* afterDistrust =
    "Tell everyone who has a distrusted key to drop it. Vouch for your identities again with "
    "`nodgate identity verify`, and sign your skills again.";

receipts::Keyring ownKeys() {
    return receipts::Keyring::loadOrCreate(Paths::fromEnvironment().signingKey());
}

int printKeys(const Arguments& arguments, const Json& keys) {
    Table rows{{"KEY", "STATE", "REPLACED"}};
    for (const Json& key : keys.items()) {
        rows.push_back({key["key"].str(), key["state"].str(),
                        key["retired_ms"].isNull() ? "" : formatTime(key["retired_ms"].integer())});
    }
    arguments.has("json") ? print(keys.dump() + "\n") : printTable(rows);
    return 0;
}

int printPublicKey(const Arguments& /*arguments*/) {
    print(ownKeys().current().publicText() + "\n");
    return 0;
}

int listOwnKeys(const Arguments& arguments) {
    return printKeys(arguments, ownKeys().listing());
}

int rotateOwnKey(const Arguments& arguments) {
    const bool leaked = arguments.has("leaked");
    print(connect().call("key.rotate", Json::object({{"leaked", leaked}})).head["key"].str() + "\n");
    tell("this key signs new runs and workflows; earlier ones keep theirs. Give it to those who verify your "
         "evidence, and back up " +
         Paths::fromEnvironment().signingKey().string() + " again.");
    if (leaked) {
        tell(afterDistrust);
    }
    return 0;
}

int distrustOwnKey(const Arguments& arguments) {
    const std::string key =
        readPublicKey(arguments.operands[0], "KEY", "Give one that `nodgate key ls` prints.").text();
    printKeys(arguments, connect().call("key.distrust", Json::object({{"key", key}})).head["keys"]);
    tell(afterDistrust);
    return 0;
}

const bool keyVerb =
    add({"key", "", "Print the public key that your evidence is signed with", {}, printPublicKey});
const bool keyLsVerb = add({"key ls", "", "List your current and past keys", {jsonOption}, listOwnKeys});
const bool keyRotateVerb = add({"key rotate",
                                "",
                                "Replace your key for new runs, and print the new one",
                                {{"leaked", nullptr, "Also stop trusting every earlier key, for good"}},
                                rotateOwnKey});
const bool keyDistrustVerb = add({"key distrust",
                                  "KEY",
                                  "Stop trusting a past key of yours, and those before it, for good",
                                  {jsonOption},
                                  distrustOwnKey});

} // namespace
} // namespace nodgate::cli
