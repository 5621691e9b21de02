#include "app/cli/verb.h"
#include "core/base/paths.h"
#include "core/receipts/signing_key.h"

namespace nodgate::cli {
namespace {

int printPublicKey(const Arguments& /*arguments*/) {
    print(receipts::SigningKey::loadOrCreate(Paths::fromEnvironment().signingKey()).publicText() + "\n");
    return 0;
}

const bool keyVerb =
    add({"key", "", "Print the public key that your evidence is signed with", {}, printPublicKey});

} // namespace
} // namespace nodgate::cli
