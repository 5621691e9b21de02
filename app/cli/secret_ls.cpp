#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int listSecrets(const Arguments& arguments) {
    const Json secrets =
        connect().call("secret.list", Json::object({{"env", rpc::environmentToJson()}})).head["secrets"];
    if (arguments.has("json")) {
        print(secrets.dump() + "\n");
        return 0;
    }
    Table rows;
    for (const Json& secret : secrets.items()) {
        rows.push_back({secret["name"].str()});
        if (secret["locked"].boolean()) {
            rows.back().front() += " (locked)";
        }
    }
    rows.empty() ? tell("the keyring has no secrets. `nodgate secret set NAME` stores one.")
                 : printTable(rows);
    return 0;
}

const bool secretLsVerb =
    add({"secret ls", "", "List the names of the secrets in the keyring", {jsonOption}, listSecrets});

} // namespace
} // namespace nodgate::cli
