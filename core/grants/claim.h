#pragma once

#include "core/grants/terms.h"

namespace nodgate::policy {
struct Policy;
} // namespace nodgate::policy

namespace nodgate::grants {

/// What a request that asks has to do with grants. Terms with no permit are not on offer.
struct Claim {
    Terms needs;
    Terms forRun;
    Terms lasting;     ///< For the repository, or for a time.
    std::string limit; ///< Why `lasting` is not on offer.
};

/// Reads a worker's `request` message. With `concealed`, it held a secret, so none of its names is used.
Claim claimOf(const Json& request, const policy::Policy& policy, bool concealed = false);

} // namespace nodgate::grants
