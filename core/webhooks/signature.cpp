#include "core/webhooks/signature.h"

#include "core/base/digest.h"
#include "core/base/error.h"

#include <sodium.h>

namespace nodgate::webhooks {
namespace {

constexpr std::string_view secretPrefix = "whsec_";
constexpr std::size_t shortestKey = 24;

const unsigned char* bytesOf(const std::string& text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

} // namespace

std::string newSecret() {
    std::string key(crypto_auth_hmacsha256_KEYBYTES, '\0');
    if (::sodium_init() < 0) {
        throw refused("libsodium cannot start");
    }
    ::randombytes_buf(key.data(), key.size());
    return std::string(secretPrefix) + toBase64(key);
}

std::vector<std::string> signedHeaders(const std::string& secret, const std::string& id, std::int64_t seconds,
                                       const std::string& body) {
    const std::string key =
        secret.starts_with(secretPrefix) ? fromBase64(secret.substr(secretPrefix.size())).value_or("") : "";
    if (key.size() < shortestKey) {
        throw refused("the webhook's secret is damaged", "Remove the webhook and add it again.");
    }
    const std::string content = id + "." + std::to_string(seconds) + "." + body;
    std::string tag(crypto_auth_hmacsha256_BYTES, '\0');
    crypto_auth_hmacsha256_state state;
    ::crypto_auth_hmacsha256_init(&state, bytesOf(key), key.size());
    ::crypto_auth_hmacsha256_update(&state, bytesOf(content), content.size());
    ::crypto_auth_hmacsha256_final(&state, reinterpret_cast<unsigned char*>(tag.data()));
    return {"webhook-id: " + id, "webhook-timestamp: " + std::to_string(seconds),
            "webhook-signature: v1," + toBase64(tag)};
}

} // namespace nodgate::webhooks
