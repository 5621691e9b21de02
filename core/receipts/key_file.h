#pragma once

#include "core/base/error.h"
#include "core/base/fd.h"
#include "core/base/json.h"
#include "core/receipts/signing_key.h"

/// The stored form of a key, for SigningKey and Keyring alone. docs/keys.md describes it.
namespace nodgate::receipts {

/// A file has this version once it holds past keys. A release that knows none must refuse it, or it would
/// go on with old chains under the new key.
constexpr std::int64_t rotatedKeyFileVersion = 2;

/// Whoever makes or changes the file holds this.
Fd lockKeyFolder(const fs::path& file);
/// Throws unless it is JSON of a known version.
Json readKeyFile(const fs::path& file);
/// `{version, public, seed}` with a random seed.
Json newKeyFile();
/// The key of an object with `public` and `seed`. `file` is named in the error.
SigningKey keyIn(const Json& stored, const fs::path& file);
Error damagedKey(const fs::path& file);

} // namespace nodgate::receipts
