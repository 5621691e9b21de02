#pragma once

#include "core/identity/statement.h"

/// A certificate is a second person's word for an identity, which lasts for a time.
namespace nodgate::identity {

constexpr std::int64_t longestCertificateDays = 825;

Json signCertificate(const SigningKey& certifier, const PublicKey& identity, std::int64_t expiresMs);

/// Why it is not `certifier`'s certificate for the identity with `key` that acts for `user`; or empty.
/// All three are public keys as text. Whether it has expired is not looked at.
std::string certificateProblem(const Json& certificate, std::string_view certifier, std::string_view key,
                               std::string_view user);

} // namespace nodgate::identity
