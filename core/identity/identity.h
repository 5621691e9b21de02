#pragma once

#include "core/identity/statement.h"
#include "core/trust/requirement.h"

namespace nodgate::identity {

constexpr std::size_t longestChain = 8;

/// One identity's public papers: the statements that docs/identities.md describes.
struct Papers {
    Json credential;     ///< Signed by its parent, or by the user where it has none.
    Json voucher;        ///< Signed by the user; null while it is unverified.
    Json revocation;     ///< Signed by the user; null while it is in use.
    std::string ceiling; ///< A policy's canonical text, whose digest is in the credential; or empty.

    const std::string& name() const { return credential["name"].str(); }
    const std::string& key() const { return credential["key"].str(); }
};

/// An identity, with those that it was delegated from. It holds no private key.
struct Identity {
    std::vector<Papers> chain; ///< From the user's first delegate down to this one. Never empty.

    const std::string& name() const { return chain.back().name(); }
    const std::string& key() const { return chain.back().key(); }
    /// The public key of the user that it acts for.
    const std::string& user() const { return chain.front().credential["signer"].str(); }

    /// Whether it, or one above it, is revoked.
    bool revoked() const;
    /// Whether `ancestor`, a public key, is its own or that of one above it.
    bool descendsFrom(std::string_view ancestor) const;
    /// The lowest along its chain at that time.
    trust::Tier tier(std::int64_t timeMs) const;
    /// Why the signatures do not lead from `userKey` down to it; or empty.
    std::string problem(std::string_view userKey) const;
    /// With the user's word for it given by `key`, another of the user's keys. It must have no problem().
    Identity actingFor(const SigningKey& key) const;
};

} // namespace nodgate::identity
