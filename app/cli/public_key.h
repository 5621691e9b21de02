#pragma once

#include "core/receipts/signing_key.h"

namespace nodgate::cli {

constexpr const char* signersKeyRemedy =
    "Give what `nodgate key` prints on the signer's machine: ed25519: and 64 hex digits.";

/// A public key given as text, or as a file that holds it. `what` names the argument in an error.
receipts::PublicKey readPublicKey(const std::string& textOrFile, const std::string& what, const char* remedy);

} // namespace nodgate::cli
