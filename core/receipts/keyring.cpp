#include "core/receipts/keyring.h"

#include "core/base/clock.h"
#include "core/receipts/key_file.h"
#include "core/receipts/receipt.h"

#include <algorithm>
#include <mutex>

namespace nodgate::receipts {
namespace {

constexpr std::size_t mostPastKeys = 255;

struct HeldKey {
    SigningKey key;
    Json retiredMs; ///< Null for the current key.
    bool trusted = true;
};

/// Oldest first, so the current key is the last.
using HeldKeys = std::vector<HeldKey>;

HeldKeys keysIn(const Json& content, const fs::path& file) {
    const Json::Array& past = content["past"].items();
    if (past.empty() == (content["version"].integer() == rotatedKeyFileVersion)) {
        throw damagedKey(file);
    }
    HeldKeys keys;
    for (const Json& stored : past) {
        if (!stored["trusted"].isBool() || !stored["retired_ms"].isInt()) {
            throw damagedKey(file);
        }
        keys.push_back({keyIn(stored, file), stored["retired_ms"], stored["trusted"].boolean()});
    }
    keys.push_back({keyIn(content, file)});
    return keys;
}

} // namespace

struct Keyring::State {
    State(fs::path path, HeldKeys held)
        : file(std::move(path)), m_keys(std::make_shared<const HeldKeys>(std::move(held))) {}

    std::shared_ptr<const HeldKeys> keys() const {
        const std::lock_guard lock(m_mutex);
        return m_keys;
    }

    void replace(HeldKeys held) {
        const std::lock_guard lock(m_mutex);
        m_keys = std::make_shared<const HeldKeys>(std::move(held));
    }

    const fs::path file;

private:
    mutable std::mutex m_mutex;
    std::shared_ptr<const HeldKeys> m_keys;
};

Keyring Keyring::loadOrCreate(const fs::path& file) {
    SigningKey::loadOrCreate(file);
    return load(file);
}

Keyring Keyring::load(const fs::path& file) {
    return Keyring(std::make_shared<State>(file, keysIn(readKeyFile(file), file)));
}

Keyring::Keyring(const SigningKey& only) : m_state(std::make_shared<State>(fs::path(), HeldKeys{{only}})) {}

SigningKey Keyring::current() const {
    return m_state->keys()->back().key;
}

SigningKey Keyring::oldest() const {
    return m_state->keys()->front().key;
}

bool Keyring::rotated() const {
    return m_state->keys()->size() > 1;
}

std::optional<SigningKey> Keyring::find(std::string_view key) const {
    const auto keys = m_state->keys();
    const auto found =
        std::ranges::find_if(*keys, [key](const HeldKey& held) { return held.key.publicText() == key; });
    return found != keys->end() ? std::optional(found->key) : std::nullopt;
}

bool Keyring::distrusts(std::string_view key) const {
    const auto keys = m_state->keys();
    return std::ranges::any_of(
        *keys, [key](const HeldKey& held) { return !held.trusted && held.key.publicText() == key; });
}

SigningKey Keyring::keyOfReceipt(std::string_view line) const {
    const auto keys = m_state->keys();
    if (keys->size() == 1) {
        return keys->back().key;
    }
    const auto found = std::find_if(keys->rbegin(), keys->rend(), [line](const HeldKey& held) {
        return hasSignature(held.key.publicKey(), Purpose::Receipt, line);
    });
    return found != keys->rend() ? found->key : keys->back().key;
}

Json Keyring::listing() const {
    const auto keys = m_state->keys();
    Json::Array all;
    for (const HeldKey& held : *keys) {
        const char* past = held.trusted ? "retired" : "distrusted";
        all.push_back(Json::object({{"key", held.key.publicText()},
                                    {"state", held.retiredMs.isNull() ? "current" : past},
                                    {"retired_ms", held.retiredMs}}));
    }
    std::ranges::reverse(all);
    return all;
}

template <typename Edit>
void Keyring::change(const Edit& edit) {
    const fs::path& file = m_state->file;
    const Fd lock = lockKeyFolder(file);
    // Writing over a file that was swapped meanwhile would lose its keys, or ours.
    if (load(file).listing() != listing()) {
        throw refused(file.string() + " has changed since the daemon read it",
                      "Put the right one there, run `nodgate daemon stop`, and try again.");
    }
    const Json content = edit(readKeyFile(file));
    HeldKeys keys = keysIn(content, file);
    writeFileAtomically(fs::canonical(file), content.dump() + "\n");
    m_state->replace(std::move(keys));
}

void Keyring::rotate(bool leaked) {
    change([leaked](const Json& before) {
        Json::Array past = before["past"].items();
        if (past.size() >= mostPastKeys) {
            throw refused("the key has been rotated " + std::to_string(mostPastKeys) +
                              " times, which is the limit",
                          "Export the runs that you need, and start afresh with another NODGATE_HOME.");
        }
        past.push_back(Json::object({{"public", before["public"]},
                                     {"seed", before["seed"]},
                                     {"retired_ms", nowMs()},
                                     {"trusted", true}}));
        for (Json& stored : past) {
            stored.set("trusted", !leaked && stored["trusted"].boolean());
        }
        return newKeyFile().set("version", rotatedKeyFileVersion).set("past", std::move(past));
    });
}

void Keyring::distrust(const PublicKey& key) {
    if (key == current().publicKey()) {
        throw refused("that is your current key", "Replace it with `nodgate key rotate --leaked`.");
    }
    if (!find(key.text())) {
        throw refused(key.text() + " is none of your keys",
                      "`nodgate key ls` lists them. `nodgate signer rm` removes another person's.");
    }
    change([&key](Json content) {
        Json::Array past = content["past"].items();
        for (Json& stored : past) {
            stored.set("trusted", false);
            if (PublicKey::parse(stored["public"].str()) == key) {
                break;
            }
        }
        return content.set("past", std::move(past));
    });
}

} // namespace nodgate::receipts
