#pragma once

#include "core/base/json.h"
#include "core/receipts/signing_key.h"

/// A statement is a JSON object that says who signed it: `{v, type, ..., time_ms, signer, sig}`. It
/// is signed as a receipt is, so its members must keep their order. Numbers in it must be whole.
namespace nodgate::identity {

using receipts::PublicKey;
using receipts::Purpose;
using receipts::SigningKey;

Json signStatement(const SigningKey& key, Purpose purpose, std::string_view type, const Json& members);
/// The same words and time, signed by `key`. Check the statement first.
Json restated(const SigningKey& key, Purpose purpose, const Json& statement);
/// Whether it has this type and a known version, and `signer`, a public key as text, signed it.
bool isStatement(const Json& statement, std::string_view signer, Purpose purpose, std::string_view type);

} // namespace nodgate::identity
