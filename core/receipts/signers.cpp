#include "core/receipts/signers.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::receipts {
namespace {

constexpr std::int64_t signersVersion = 1;
constexpr std::size_t largestSignersFile = std::size_t{16} << 20;
constexpr std::size_t largestSignerList = std::size_t{1} << 20;
constexpr std::size_t longestSignerName = 100;
constexpr const char* ownName = "you";
constexpr const char* evidenceSignersFile = "signers.json";

/// Null where there is none.
const Json& entryWithKey(const Json::Array& entries, std::string_view key) {
    static const Json none;
    const auto found =
        std::ranges::find_if(entries, [key](const Json& each) { return each["key"].str() == key; });
    return found != entries.end() ? *found : none;
}

Json signerEntry(std::string_view key, std::string_view name) {
    const auto parsed = PublicKey::parse(key);
    if (!parsed) {
        throw badInput("\"" + revealed(elided(key, 80)) + "\" is not a public key",
                       "Give what `nodgate key` prints for the signer: ed25519: and 64 hex digits.");
    }
    if (name.size() > longestSignerName || revealed(name) != name ||
        equalsIgnoringCase(trimmed(name), ownName)) {
        throw badInput("a signer's name is plain text of at most 100 bytes, and is not \"you\"",
                       "Choose another.");
    }
    const std::string text = parsed->text();
    return Json::object({{"key", text}, {"name", name.empty() ? text.substr(0, 16) : std::string(name)}});
}

} // namespace

Json Signers::all() const {
    Json list = Json::array();
    for (const Json& own : m_own.items()) {
        if (own["state"].str() != "distrusted") {
            list.push(Json::object({{"key", own["key"]}, {"name", ownName}}));
        }
    }
    for (const Json& other : m_added) {
        if (ownState(other["key"].str()).empty()) {
            list.push(other);
        }
    }
    return list;
}

std::optional<std::string> Signers::nameOf(std::string_view key) const {
    if (const std::string state = ownState(key); !state.empty()) {
        return state == "distrusted" ? std::nullopt : std::optional<std::string>(ownName);
    }
    const Json& entry = entryWithKey(m_added, key);
    return entry.isNull() ? std::nullopt : std::optional(entry["name"].str());
}

std::string Signers::ownState(std::string_view key) const {
    return entryWithKey(m_own.items(), key)["state"].str();
}

void Signers::add(std::string_view key, const std::string& name) {
    const Json entry = signerEntry(key, name);
    const std::string state = ownState(entry["key"].str());
    if (state == "distrusted") {
        throw refused("that is a past key of yours, which you no longer trust",
                      "Sign again with your current key.");
    }
    if (state.empty()) {
        std::erase_if(m_added, [&entry](const Json& each) { return each["key"] == entry["key"]; });
        m_added.push_back(entry);
    }
}

void Signers::remove(std::string_view keyOrName, std::string_view lister) {
    const auto key = PublicKey::parse(keyOrName);
    const auto removed = std::erase_if(m_added, [&](const Json& each) {
        return key ? each["key"].str() == key->text() : equalsIgnoringCase(each["name"].str(), keyOrName);
    });
    if (removed == 0) {
        throw refused("you have not added the signer \"" + revealed(elided(keyOrName, 80)) + "\"",
                      "`" + std::string(lister) +
                          "` lists them. Your own key is always trusted, and a past one until "
                          "`nodgate key distrust`.");
    }
}

Json readSignersFile(const fs::path& file) {
    if (!fs::exists(file)) {
        return {};
    }
    try {
        Json stored = Json::parse(cleanText(readFile(file, largestSignersFile)));
        if (stored["version"].integer() != signersVersion || !stored["signers"].isArray()) {
            throw badInput("it is damaged, or from a newer nodgate");
        }
        return stored;
    } catch (const Error& error) {
        throw badInput(file.string() + ": " + error.what(),
                       "Mend the file, or move it away and trust your signers again.");
    }
}

void writeSignersFile(const fs::path& file, const Signers& signers, const Json& others) {
    Json stored = Json::object({{"version", signersVersion}, {"signers", signers.added()}});
    for (const auto& [name, value] : others.members()) {
        stored.set(name, value);
    }
    writeFileAtomically(file, stored.dump() + "\n");
}

Signers evidenceSigners(const Paths& paths) {
    return Signers(fs::exists(paths.signingKey()) ? Keyring::load(paths.signingKey()).listing() : Json(),
                   readSignersFile(paths.data / evidenceSignersFile)["signers"].items());
}

void saveEvidenceSigners(const Paths& paths, const Signers& signers) {
    writeSignersFile(paths.data / evidenceSignersFile, signers);
}

Signers readSignerList(const fs::path& file) {
    const char* const form =
        "Write one key a line, as `nodgate key` prints it. A name may follow it, and # begins a comment.";
    Json::Array entries;
    std::size_t number = 0;
    for (const std::string& whole : split(cleanText(readFile(file, largestSignerList)), '\n')) {
        ++number;
        const std::string spaced = replaced(replaced(whole, "\t", " "), "\xC2\xA0", " ");
        const std::string_view line = trimmed(std::string_view(spaced).substr(0, spaced.find('#')));
        if (line.empty()) {
            continue;
        }
        const std::string_view key = line.substr(0, line.find(' '));
        const std::string_view name = trimmed(line.substr(key.size()));
        try {
            // The second key would pass for a name, and its bundles be refused with no word of why.
            if (PublicKey::parse(key) && PublicKey::parse(name.substr(0, name.find(' ')))) {
                throw badInput("it has two keys");
            }
            entries.push_back(signerEntry(key, name));
        } catch (const Error& error) {
            throw badInput(file.string() + ":" + std::to_string(number) + ": " + error.what(), form);
        }
    }
    if (entries.empty()) {
        throw badInput(file.string() + " holds no key", form);
    }
    return Signers({}, std::move(entries));
}

} // namespace nodgate::receipts
