#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// The symmetric scheme of Standard Webhooks.
namespace nodgate::webhooks {

/// "whsec_" and 32 random bytes in base64.
std::string newSecret();
/// The header lines webhook-id, webhook-timestamp and webhook-signature. Throws for a damaged secret.
std::vector<std::string> signedHeaders(const std::string& secret, const std::string& id, std::int64_t seconds,
                                       const std::string& body);

} // namespace nodgate::webhooks
