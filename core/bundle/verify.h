#pragma once

#include "core/base/json.h"
#include "core/receipts/signing_key.h"

#include <functional>
#include <vector>

namespace nodgate::bundle {

struct Verification {
    /// Each value is the exit status that the command line gives for it.
    enum class Status { Sealed = 0, Broken = 1, Unsealed = 3 };

    Status status = Status::Broken;
    std::string problem; ///< What broke, and where. It may quote the bundle, so it is untrusted text.
    std::string signer;  ///< The key whose signature the manifest bears; empty where it bears none.

    struct File {
        std::string name;
        std::uint64_t bytes = 0;
        std::string problem; ///< Empty where it is as it was signed.
    };

    // Where the manifest's signature holds, and it is the expected signer's:
    Json record;
    std::vector<File> files;
    std::int64_t soundReceipts = 0; ///< How many hold, from the first.

    // For a bundle that is not broken:
    std::string run;
    std::int64_t receipts = 0;
    std::vector<std::string> gaps; ///< What the seal itself says was never recorded.
};

/// Gets each piece of a file as it is checked, before it is known to be whole, and the share of the
/// bundle that has been read.
using Reader = std::function<void(const std::string& name, std::string_view bytes, double share)>;

/// Checks a bundle by itself, in bounded memory. Without `signer`, any key may have signed it.
/// Throws a bad-input Error where the file cannot be read.
Verification verifyBundle(const fs::path& file, const std::optional<receipts::PublicKey>& signer = {},
                          const Reader& reader = {});

} // namespace nodgate::bundle
