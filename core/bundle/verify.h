#pragma once

#include "core/receipts/signing_key.h"

#include <vector>

namespace nodgate::bundle {

struct Verification {
    /// Each value is the exit status that the command line gives for it.
    enum class Status { Sealed = 0, Broken = 1, Unsealed = 3 };

    Status status = Status::Broken;
    std::string problem; ///< What broke, and where. It may quote the bundle, so it is untrusted text.
    std::string signer;  ///< The key whose signature the manifest bears; empty where it bears none.

    // For a bundle that is not broken:
    std::string run;
    std::int64_t receipts = 0;
    std::vector<std::string> gaps; ///< What the seal itself says was never recorded.
};

/// Checks a bundle by itself, in bounded memory. Without `signer`, any key may have signed it.
/// Throws a bad-input Error where the file cannot be read.
Verification verifyBundle(const fs::path& file, const std::optional<receipts::PublicKey>& signer = {});

} // namespace nodgate::bundle
