#pragma once

#include "core/identity/identity.h"

/// A delegation is `{chain, grant}`: signatures from the user's key to an identity, and from that to
/// one run under one policy.
namespace nodgate::identity {

/// `policy` is a digest.
Json delegate(const Identity& identity, const SigningKey& key, const std::string& run,
              const std::string& policy, std::int64_t score);

/// Why it does not lead from `userKey` to this run and policy; or empty.
std::string delegationProblem(const Json& delegation, std::string_view userKey, std::string_view run,
                              std::string_view policy);

/// `{name, key, user, tier, score}`, and `above` (the keys that it was delegated from) where there are any.
Json delegateOf(const Json& delegation);

} // namespace nodgate::identity
