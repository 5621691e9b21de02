#include "core/base/digest.h"
#include "core/base/text.h"

#include <nettle/sha2.h>

namespace nodgate {

/// Nettle's, which uses the processor's SHA instructions; libsodium's takes five times as long.
struct Sha256::State {
    sha256_ctx nettle;
};

Sha256::Sha256() : m_state(std::make_unique<State>()) {
    sha256_init(&m_state->nettle);
}

Sha256::Sha256(Sha256&& other) noexcept = default;
Sha256& Sha256::operator=(Sha256&& other) noexcept = default;
Sha256::~Sha256() = default;

void Sha256::update(std::string_view bytes) {
    sha256_update(&m_state->nettle, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
}

std::string Sha256::hex() const {
    State copy = *m_state;
    std::string digest(SHA256_DIGEST_SIZE, '\0');
    sha256_digest(&copy.nettle, digest.size(), reinterpret_cast<std::uint8_t*>(digest.data()));
    return toHex(digest);
}

std::string sha256Hex(std::string_view bytes) {
    Sha256 digest;
    digest.update(bytes);
    return digest.hex();
}

} // namespace nodgate
