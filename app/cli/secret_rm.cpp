#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int removeSecret(const Arguments& arguments) {
    connect().call("secret.remove",
                   Json::object({{"name", arguments.operands[0]}, {"env", rpc::environmentToJson()}}));
    return 0;
}

const bool secretRmVerb = add({"secret rm", "NAME", "Delete a secret from the keyring", {}, removeSecret});

} // namespace
} // namespace nodgate::cli
