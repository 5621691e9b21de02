#pragma once

#include "core/base/digest.h"
#include "core/model/event.h"
#include "core/receipts/signing_key.h"

namespace nodgate::receipts {

constexpr std::int64_t receiptVersion = 1;
constexpr std::size_t maxReceiptBytes = std::size_t{4} << 20;
constexpr const char* sealKind = "seal";
/// The only kind that may follow a seal: the run was resumed, rewound or landed.
constexpr const char* reopenKind = "reopen";
constexpr const char* patchName = "changes.patch";

/// Where a run's chain ends: all that its next receipt needs.
struct Head {
    std::string task;   ///< Digest.
    std::string policy; ///< Digest.
    std::int64_t seq = 0;
    std::string hash = std::string(64, '0');
    bool sealed = false;

    /// The head of a chain whose last receipt is `line`.
    static Head after(std::string_view line);
};

/// Signs the chain's next receipt and moves `head` past it. Throws a bad-input Error, and leaves
/// `head` alone, for an event that no verifier would read.
std::string nextReceipt(const SigningKey& key, const std::string& run, Head& head, const Event& event);

/// Adds a last member `sig` to the text of a JSON object. It signs the text exactly as given.
std::string withSignature(const SigningKey& key, Purpose purpose, std::string object);
bool hasSignature(const PublicKey& key, Purpose purpose, std::string_view line);

/// The digest of a run's task as JSON carries it, with bytes that are not UTF-8 replaced.
std::string taskDigest(const Json& record);
/// The name of a policy's file, in the store and in a bundle.
std::string policyName(const std::string& digest);

/// Measures a file that arrives in pieces, as seals and manifests name it.
class FileDigest {
public:
    void add(std::string_view bytes);
    std::int64_t bytes() const { return m_bytes; }
    /// `{"sha256": HEX, "bytes": N}`
    Json json() const;

private:
    Sha256 m_hash;
    std::int64_t m_bytes = 0;
};

} // namespace nodgate::receipts
