#include "core/receipts/signing_key.h"

#include "core/base/text.h"
#include "core/receipts/key_file.h"

#include <fcntl.h>
#include <sodium.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <span>

namespace nodgate::receipts {
namespace {

constexpr std::string_view keyPrefix = "ed25519:";
constexpr std::int64_t keyFileVersion = 1;
constexpr std::size_t maxKeyFileBytes = 128 << 10;

void startSodium() {
    static const bool started = sodium_init() >= 0;
    if (!started) {
        throw refused("libsodium cannot start");
    }
}

std::string hexOf(std::span<const unsigned char> bytes) {
    return toHex({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

bool readHex(std::string_view hex, std::span<unsigned char> out) {
    return hex.size() == 2 * out.size() && hex.find_first_of("ABCDEF") == std::string_view::npos &&
           sodium_hex2bin(out.data(), out.size(), hex.data(), hex.size(), nullptr, nullptr, nullptr) == 0;
}

std::string withPurpose(Purpose purpose, std::string_view message) {
    constexpr std::array names{"receipt",  "manifest", "identity", "delegation",
                               "approval", "message",  "skill"};
    return join({"nodgate ", names.at(static_cast<std::size_t>(purpose)), "\n"}, "").append(message);
}

} // namespace

Error damagedKey(const fs::path& file) {
    return refused("the signing key " + file.string() + " is damaged",
                   "Restore it from a backup. Moving it away makes a new key, which cannot export the "
                   "runs that the old one signed.");
}

Fd lockKeyFolder(const fs::path& file) {
    const fs::path folder = fs::absolute(file).parent_path();
    Fd lock(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!lock || TEMP_FAILURE_RETRY(::flock(lock.get(), LOCK_EX)) != 0) {
        throw systemError("cannot lock " + folder.string());
    }
    return lock;
}

Json readKeyFile(const fs::path& file) {
    const std::string text = cleanText(readFile(file, maxKeyFileBytes));
    Json content;
    try {
        content = Json::parse(text);
    } catch (const Error&) {
        throw damagedKey(file);
    }
    const std::int64_t version = content["version"].integer();
    if (version > rotatedKeyFileVersion) {
        throw refused("the signing key " + file.string() + " has version " + std::to_string(version) +
                          ", which this nodgate cannot read",
                      "Use the newer nodgate that wrote it.");
    }
    if (version < keyFileVersion) {
        throw damagedKey(file);
    }
    return content;
}

Json newKeyFile() {
    startSodium();
    SigningKey::Seed seed{};
    randombytes_buf(seed.data(), seed.size());
    return Json::object(
        {{"version", keyFileVersion}, {"public", SigningKey(seed).publicText()}, {"seed", hexOf(seed)}});
}

SigningKey keyIn(const Json& stored, const fs::path& file) {
    SigningKey::Seed seed{};
    if (!readHex(toLower(stored["seed"].str()), seed)) {
        throw damagedKey(file);
    }
    // Any 32 bytes are a valid seed, so only the stored public key shows that one has changed.
    const SigningKey key(seed);
    if (PublicKey::parse(stored["public"].str()) != key.publicKey()) {
        throw damagedKey(file);
    }
    return key;
}

std::optional<PublicKey> PublicKey::parse(std::string_view text) {
    const std::string lower = toLower(trimmed(text));
    const std::size_t start = lower.starts_with(keyPrefix) ? keyPrefix.size() : 0;
    PublicKey key;
    return readHex(lower.substr(start), key.m_bytes) ? std::optional(key) : std::nullopt;
}

std::string PublicKey::text() const {
    return std::string(keyPrefix) + hexOf(m_bytes);
}

bool PublicKey::verifies(Purpose purpose, std::string_view message, std::string_view signature) const {
    startSodium();
    std::array<unsigned char, crypto_sign_BYTES> bytes{};
    const std::string whole = withPurpose(purpose, message);
    return readHex(signature, bytes) &&
           crypto_sign_verify_detached(bytes.data(), reinterpret_cast<const unsigned char*>(whole.data()),
                                       whole.size(), m_bytes.data()) == 0;
}

SigningKey::SigningKey(const Seed& seed) {
    startSodium();
    crypto_sign_seed_keypair(m_public.m_bytes.data(), m_secret.data(), seed.data());
}

SigningKey::~SigningKey() {
    sodium_memzero(m_secret.data(), m_secret.size());
}

SigningKey SigningKey::loadOrCreate(const fs::path& file) {
    makePrivateDirectory(fs::absolute(file).parent_path());
    // Without the lock, two first starts could each make a key, and one would sign with a lost key.
    const Fd lock = lockKeyFolder(file);
    if (!fs::exists(fs::symlink_status(file))) {
        writeFileAtomically(file, newKeyFile().dump() + "\n");
    }
    return load(file);
}

SigningKey SigningKey::load(const fs::path& file) {
    const SigningKey key = keyIn(readKeyFile(file), file);
    const fs::perms others = fs::perms::group_all | fs::perms::others_all;
    if ((fs::status(file).permissions() & others) != fs::perms::none && ::chmod(file.c_str(), 0600) != 0) {
        throw systemError("cannot make the signing key " + file.string() + " private");
    }
    return key;
}

std::string SigningKey::sign(Purpose purpose, std::string_view message) const {
    std::array<unsigned char, crypto_sign_BYTES> signature{};
    const std::string whole = withPurpose(purpose, message);
    crypto_sign_detached(signature.data(), nullptr, reinterpret_cast<const unsigned char*>(whole.data()),
                         whole.size(), m_secret.data());
    return hexOf(signature);
}

SigningKey::Seed SigningKey::derive(std::string_view context) const {
    Seed derived{};
    const std::string whole = std::string("nodgate derive\n").append(context);
    crypto_generichash(derived.data(), derived.size(), reinterpret_cast<const unsigned char*>(whole.data()),
                       whole.size(), m_secret.data(), crypto_sign_SEEDBYTES);
    return derived;
}

} // namespace nodgate::receipts
