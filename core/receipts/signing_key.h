#pragma once

#include "core/base/files.h"

#include <array>
#include <optional>

namespace nodgate::receipts {

/// What a signature is for. A signature for one purpose is worthless for any other.
enum class Purpose { Receipt, Manifest, Identity, Delegation, Approval, Message, Skill };

class PublicKey {
public:
    /// Reads "ed25519:HEX" in any letter case, with or without its prefix and surrounding space.
    static std::optional<PublicKey> parse(std::string_view text);

    /// "ed25519:" and 64 lower-case hex digits.
    std::string text() const;
    /// `signature` must be in lower-case hex, so that it has one spelling.
    bool verifies(Purpose purpose, std::string_view message, std::string_view signature) const;

    bool operator==(const PublicKey&) const = default;

private:
    friend class SigningKey;
    std::array<unsigned char, 32> m_bytes{};
};

/// An Ed25519 key: that of this user, which signs evidence, or of an identity.
class SigningKey {
public:
    using Seed = std::array<unsigned char, 32>;

    /// Makes the file, and its folder, where it is missing. A damaged file is an error and stays.
    static SigningKey loadOrCreate(const fs::path& file);
    static SigningKey load(const fs::path& file);

    explicit SigningKey(const Seed& seed);
    SigningKey(const SigningKey&) = default;
    SigningKey& operator=(const SigningKey&) = default;
    ~SigningKey();

    const PublicKey& publicKey() const { return m_public; }
    std::string publicText() const { return m_public.text(); }
    /// 128 lower-case hex digits.
    std::string sign(Purpose purpose, std::string_view message) const;
    /// A secret for one use, the same for the same `context`. It tells nothing of this key or of the
    /// secret of another context, so a worker may hold it.
    Seed derive(std::string_view context) const;

private:
    PublicKey m_public;
    std::array<unsigned char, 64> m_secret{};
};

} // namespace nodgate::receipts
