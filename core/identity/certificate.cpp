#include "core/identity/certificate.h"

namespace nodgate::identity {

Json signCertificate(const SigningKey& certifier, const PublicKey& identity, std::int64_t expiresMs) {
    return signStatement(certifier, Purpose::Identity, "certificate",
                         Json::object({{"key", identity.text()}, {"expires_ms", expiresMs}}));
}

std::string certificateProblem(const Json& certificate, std::string_view certifier, std::string_view key,
                               std::string_view user) {
    if (!isStatement(certificate, certifier, Purpose::Identity, "certificate")) {
        return "the certificate is altered, or was not signed by the certifier's key";
    }
    if (certificate["key"].str() != key) {
        return "the certificate is for another identity";
    }
    if (certificate["signer"].str() == user || certificate["signer"].str() == key) {
        return "the certificate is not a second person's: the user or the identity signed it";
    }
    return {};
}

} // namespace nodgate::identity
