#pragma once

#include "core/base/json.h"
#include "core/receipts/signing_key.h"

#include <memory>

namespace nodgate::receipts {

/// The user's key and those that it replaced. A chain of receipts keeps the key that it began with, so
/// past keys still sign. Copies share their keys, and any thread may use one.
class Keyring {
public:
    /// Makes the file where it is missing. A damaged file is an error and stays.
    static Keyring loadOrCreate(const fs::path& file);
    /// Changes nothing on disk.
    static Keyring load(const fs::path& file);

    /// One key, and no file.
    Keyring(const SigningKey& only);

    SigningKey current() const;
    SigningKey oldest() const;
    bool rotated() const;
    /// By its public key as text.
    std::optional<SigningKey> find(std::string_view key) const;
    bool distrusts(std::string_view key) const;
    /// The key of the chain that holds this receipt; the current one where no past key signed it.
    SigningKey keyOfReceipt(std::string_view line) const;
    /// `[{key, state, retired_ms}]`, newest first. `state` is "current", "retired" or "distrusted".
    Json listing() const;

    /// Each of these replaces the file in one step, and only then takes effect.
    /// `leaked` distrusts every key but the new one.
    void rotate(bool leaked);
    /// Distrusts a past key and all before it, since any file that held it held those too.
    void distrust(const PublicKey& key);

private:
    struct State;
    explicit Keyring(std::shared_ptr<State> state) : m_state(std::move(state)) {}

    template <typename Edit>
    void change(const Edit& edit);

    std::shared_ptr<State> m_state;
};

} // namespace nodgate::receipts
