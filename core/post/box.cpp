#include "core/post/box.h"

#include "core/base/digest.h"
#include "core/base/error.h"

#include <sodium.h>

namespace nodgate::post {
namespace {

constexpr std::size_t nonceBytes = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES;
constexpr std::size_t tagBytes = crypto_aead_xchacha20poly1305_ietf_ABYTES;
static_assert(Box::seedBytes == crypto_kx_SEEDBYTES);

const unsigned char* bytesOf(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* roomIn(std::string& text) {
    return reinterpret_cast<unsigned char*>(text.data());
}

/// The sender is libsodium's client, and uses the key that it transmits with.
struct SessionKeys {
    std::array<unsigned char, crypto_kx_SESSIONKEYBYTES> receive{};
    std::array<unsigned char, crypto_kx_SESSIONKEYBYTES> transmit{};

    ~SessionKeys() { sodium_memzero(this, sizeof *this); }
};

} // namespace

Box::Box(std::string_view seed) {
    if (sodium_init() < 0 || seed.size() != seedBytes ||
        crypto_kx_seed_keypair(m_public.data(), m_secret.data(), bytesOf(seed)) != 0) {
        throw refused("the mailbox's key cannot be made");
    }
}

Box::~Box() {
    sodium_memzero(m_secret.data(), m_secret.size());
}

std::string Box::publicKey() const {
    return toBase64({reinterpret_cast<const char*>(m_public.data()), m_public.size()});
}

std::string Box::seal(std::string_view to, std::string_view header, std::string_view plaintext) const {
    const std::string other = fromBase64(to).value_or("");
    SessionKeys keys;
    if (other.size() != crypto_kx_PUBLICKEYBYTES ||
        crypto_kx_client_session_keys(keys.receive.data(), keys.transmit.data(), m_public.data(),
                                      m_secret.data(), bytesOf(other)) != 0) {
        throw refused("the recipient's key cannot be used");
    }
    std::string sealed(nonceBytes + plaintext.size() + tagBytes, '\0');
    randombytes_buf(sealed.data(), nonceBytes);
    crypto_aead_xchacha20poly1305_ietf_encrypt(roomIn(sealed) + nonceBytes, nullptr, bytesOf(plaintext),
                                               plaintext.size(), bytesOf(header), header.size(), nullptr,
                                               bytesOf(sealed), keys.transmit.data());
    return sealed;
}

std::optional<std::string> Box::open(std::string_view from, std::string_view header,
                                     std::string_view sealed) const {
    const std::string other = fromBase64(from).value_or("");
    SessionKeys keys;
    if (other.size() != crypto_kx_PUBLICKEYBYTES || sealed.size() < nonceBytes + tagBytes ||
        crypto_kx_server_session_keys(keys.receive.data(), keys.transmit.data(), m_public.data(),
                                      m_secret.data(), bytesOf(other)) != 0) {
        return std::nullopt;
    }
    std::string plaintext(sealed.size() - nonceBytes - tagBytes, '\0');
    if (crypto_aead_xchacha20poly1305_ietf_decrypt(
            roomIn(plaintext), nullptr, nullptr, bytesOf(sealed) + nonceBytes, sealed.size() - nonceBytes,
            bytesOf(header), header.size(), bytesOf(sealed), keys.receive.data()) != 0) {
        return std::nullopt;
    }
    return plaintext;
}

} // namespace nodgate::post
