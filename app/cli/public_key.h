#pragma once

#include "core/receipts/signing_key.h"

namespace nodgate::cli {

/// A public key given as text, or as a file that holds it. `what` names the argument in an error.
receipts::PublicKey readPublicKey(const std::string& textOrFile, const std::string& what);

} // namespace nodgate::cli
