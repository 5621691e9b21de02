#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace nodgate::post {

/// A mailbox's X25519 key pair. Two of them agree on one XChaCha20-Poly1305 key for each direction, so
/// what opens was sealed by the other's owner, and cannot be turned back on its sender.
class Box {
public:
    static constexpr std::size_t seedBytes = 32;

    /// Throws unless `seed` has seedBytes.
    explicit Box(std::string_view seed);
    Box(const Box&) = default;
    Box& operator=(const Box&) = default;
    ~Box();

    /// In base64, as `to` and `from` are.
    std::string publicKey() const;
    /// A random nonce, then the ciphertext, which also vouches for `header`. Throws for a bad key.
    std::string seal(std::string_view to, std::string_view header, std::string_view plaintext) const;
    std::optional<std::string> open(std::string_view from, std::string_view header,
                                    std::string_view sealed) const;

private:
    std::array<unsigned char, 32> m_public{};
    std::array<unsigned char, 32> m_secret{};
};

} // namespace nodgate::post
