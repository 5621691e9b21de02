#include "core/skills/trust.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/receipts/signing_key.h"

#include <algorithm>

namespace nodgate::skills {
namespace {

constexpr std::int64_t trustVersion = 1;
constexpr std::size_t largestTrustFile = std::size_t{16} << 20;
constexpr std::size_t longestSignerName = 100;
constexpr const char* ownName = "you";

std::string labelOf(const Finding& finding) {
    return finding.id + " in " + finding.where;
}

} // namespace

Trust::Trust(fs::path file, std::string ownKey) : m_file(std::move(file)), m_ownKey(std::move(ownKey)) {
    if (!fs::exists(m_file)) {
        return;
    }
    try {
        const Json stored = Json::parse(cleanText(readFile(m_file, largestTrustFile)));
        if (stored["version"].integer() != trustVersion || !stored["signers"].isArray()) {
            throw badInput("it is damaged, or from a newer nodgate");
        }
        m_signers = stored["signers"].items();
        m_accepted = stored["accepted"].members();
    } catch (const Error& error) {
        throw badInput(m_file.string() + ": " + error.what(),
                       "Mend the file, or move it away and trust your signers again.");
    }
}

Json Trust::signers() const {
    Json::Array all = m_signers;
    all.insert(all.begin(), Json::object({{"key", m_ownKey}, {"name", ownName}}));
    return all;
}

std::optional<std::string> Trust::nameOf(const std::string& key) const {
    const Json all = signers();
    const auto found =
        std::ranges::find(all.items(), key, [](const Json& each) { return each["key"].str(); });
    return found != all.items().end() ? std::optional((*found)["name"].str()) : std::nullopt;
}

void Trust::addSigner(std::string_view key, const std::string& name) {
    const auto parsed = receipts::PublicKey::parse(key);
    if (!parsed) {
        throw badInput("\"" + revealed(elided(key, 80)) + "\" is not a public key",
                       "Give what `nodgate key` prints for the signer, or a file that holds it.");
    }
    if (name.size() > longestSignerName || revealed(name) != name ||
        equalsIgnoringCase(trimmed(name), ownName)) {
        throw badInput("a signer's name is plain text of at most 100 bytes, and is not \"you\"",
                       "Choose another.");
    }
    const std::string text = parsed->text();
    if (text != m_ownKey) {
        std::erase_if(m_signers, [&text](const Json& each) { return each["key"].str() == text; });
        m_signers.push_back(
            Json::object({{"key", text}, {"name", name.empty() ? text.substr(0, 16) : name}}));
        save();
    }
}

void Trust::removeSigner(std::string_view keyOrName) {
    const auto key = receipts::PublicKey::parse(keyOrName);
    const auto removed = std::erase_if(m_signers, [&](const Json& each) {
        return key ? each["key"].str() == key->text() : equalsIgnoringCase(each["name"].str(), keyOrName);
    });
    if (removed == 0) {
        throw refused("you have not added the signer \"" + revealed(elided(keyOrName, 80)) + "\"",
                      "`nodgate skill signers` lists them. Your own key is always trusted.");
    }
    save();
}

bool Trust::accepts(const std::string& digest, const Finding& finding) const {
    return std::ranges::count(m_accepted[digest].items(), Json(labelOf(finding))) > 0;
}

void Trust::accept(const std::string& digest, const std::vector<Finding>& findings) {
    Json::Array labels(findings.size());
    std::ranges::transform(findings, labels.begin(), labelOf);
    m_accepted.set(digest, std::move(labels));
    save();
}

void Trust::save() const {
    const Json stored =
        Json::object({{"version", trustVersion}, {"signers", m_signers}, {"accepted", m_accepted}});
    writeFileAtomically(m_file, stored.dump() + "\n");
}

} // namespace nodgate::skills
