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
    bool workflow = false; ///< It is a workflow's bundle, and `record` and `run` are the workflow's.
    Json record;
    std::vector<File> files;
    std::int64_t soundReceipts = 0; ///< How many hold, from the first.

    // For a bundle that is not broken:
    std::string run;
    std::int64_t receipts = 0;
    std::vector<std::string> gaps; ///< What the seal itself says was never recorded.
    Json proof;                    ///< For a workflow: `{state, runs, approvals}`.
};

/// Gets each piece of a file as it is checked, before it is known to be whole, and the share of the
/// bundle that has been read.
using Reader = std::function<void(const std::string& name, std::string_view bytes, double share)>;

/// Gets the key whose signature the manifest bears, as text, and refuses it by throwing.
using RequireSigner = std::function<void(const std::string& key)>;

/// Checks a bundle by itself, in bounded memory. Without `signer`, any key may have signed it.
/// Throws a bad-input Error where the file cannot be read.
Verification verifyBundle(const fs::path& file, const RequireSigner& signer = {}, const Reader& reader = {});

/// Gets each receipt that holds, with the digest of its line. It refuses one by throwing.
using EachReceipt = std::function<void(const Json& receipt, const std::string& digest)>;

/// The same for a run's bundle within a workflow's. What it unpacks is taken from `budget`.
Verification verifyNested(const fs::path& file, const receipts::PublicKey& signer, std::uint64_t& budget,
                          const EachReceipt& each);

} // namespace nodgate::bundle
