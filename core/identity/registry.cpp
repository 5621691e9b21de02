#include "core/identity/registry.h"

#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/receipts/keyring.h"

#include <algorithm>

namespace nodgate::identity {
namespace {

constexpr std::int64_t papersVersion = 1;
constexpr std::size_t maxPapersBytes = std::size_t{4} << 20;
constexpr std::size_t longestName = 64;
constexpr std::string_view nameLetters = "abcdefghijklmnopqrstuvwxyz0123456789._-";
constexpr const char* papersFile = "papers.json";
constexpr const char* keyFile = "signing.key";

Error damagedPapers(const fs::path& folder, const std::string& cause) {
    return refused("the identity in " + folder.string() + " cannot be used: " + cause,
                   "Restore the folder from a backup, or move it away and create the identity again.");
}

/// The identities that act for one user. Their folder is named after the user's first key, so a rotation
/// has nothing to move or rewrite here.
class Shelf {
public:
    explicit Shelf(const Paths& paths)
        : m_keys(fs::exists(paths.signingKey()) ? receipts::Keyring::load(paths.signingKey())
                                                : receipts::Keyring::loadOrCreate(paths.signingKey())),
          m_user(m_keys.current()),
          m_root(paths.data / "identities" / shortKey(m_keys.oldest().publicText())),
          m_revocations(paths.data / "revocations") {}

    bool isOwn(std::string_view key) const { return m_keys.find(key).has_value(); }
    const SigningKey& user() const { return m_user; }
    const fs::path& root() const { return m_root; }
    fs::path folder(const std::string& name) const { return m_root / name; }
    /// Where a revoked identity goes when its name is used again.
    fs::path retired(const std::string& key) const { return m_root / (".retired-" + shortKey(key)); }
    bool has(const std::string& name) const { return fs::exists(folder(name) / papersFile); }

    Identity read(const std::string& name) const {
        Identity identity{{papersIn(folder(name))}};
        while (identity.user() != m_user.publicText() && identity.chain.size() < longestChain &&
               !identity.chain.front().credential["parent"].str().empty()) {
            const fs::path old = retired(identity.user());
            const std::string parent =
                Registry::checkedName(identity.chain.front().credential["parent"].str());
            identity.chain.insert(identity.chain.begin(), papersIn(fs::exists(old) ? old : folder(parent)));
        }
        const std::string fault = identity.problem(m_user.publicText());
        if (!fault.empty() || identity.name() != name) {
            throw damagedPapers(folder(name), fault.empty() ? "its credential has another name" : fault);
        }
        return identity;
    }

    /// A revocation has a file of its own too, which no backup from before it has or replaces.
    void keepRevocation(const Papers& papers) const {
        if (!papers.revocation.isNull() && !fs::exists(revocationOf(papers))) {
            makePrivateDirectory(m_revocations);
            writeFileAtomically(revocationOf(papers), papers.revocation.dump() + "\n");
        }
    }

    void keepRevocationIn(const fs::path& folder) const {
        const Papers papers = storedIn(folder);
        const std::string& signer = papers.revocation["signer"].str();
        if (isOwn(signer) && papers.revocation["key"].str() == papers.key() &&
            isStatement(papers.revocation, signer, Purpose::Identity, "revocation")) {
            keepRevocation(papers);
        }
    }

    void write(const Papers& papers) const {
        keepRevocation(papers);
        const Json content = Json::object({{"version", papersVersion},
                                           {"credential", papers.credential},
                                           {"voucher", papers.voucher},
                                           {"revocation", papers.revocation},
                                           {"ceiling", papers.ceiling}});
        writeFileAtomically(folder(papers.name()) / papersFile, content.dump() + "\n");
    }

private:
    static std::string shortKey(const std::string& key) { return sha256Hex(key).substr(0, 16); }

    fs::path revocationOf(const Papers& papers) const {
        return m_revocations / (shortKey(papers.key()) + ".json");
    }

    /// What a past key of the user's signed, as the current key's word. Anything else stays as it is.
    Json carriedOver(const Json& statement, std::string_view type) const {
        const std::string& signer = statement["signer"].str();
        const bool past = signer != m_user.publicText() && isOwn(signer) &&
                          isStatement(statement, signer, Purpose::Identity, type);
        return past ? restated(m_user, Purpose::Identity, statement) : statement;
    }

    Papers papersIn(const fs::path& folder) const {
        Papers papers = storedIn(folder);
        if (const fs::path kept = revocationOf(papers); papers.revocation.isNull() && fs::exists(kept)) {
            try {
                papers.revocation = Json::parse(cleanText(readFile(kept, maxPapersBytes))).members();
            } catch (const Error& error) {
                throw damagedPapers(folder, "it was revoked, and " + kept.string() + ": " + error.what());
            }
        }
        // Anyone who holds a distrusted key could have raised a tier with it.
        const bool lapsed = m_keys.distrusts(papers.voucher["signer"].str());
        papers.voucher = lapsed ? Json() : carriedOver(papers.voucher, "voucher");
        papers.credential = carriedOver(papers.credential, "identity");
        papers.revocation = carriedOver(papers.revocation, "revocation");
        return papers;
    }

    static Papers storedIn(const fs::path& folder) {
        Json content;
        try {
            content = Json::parse(cleanText(readFile(folder / papersFile, maxPapersBytes)));
        } catch (const Error& error) {
            throw damagedPapers(folder, error.what());
        }
        if (content["version"].integer() > papersVersion) {
            throw refused("the identity in " + folder.string() +
                              " has a version that this nodgate cannot read",
                          "Use the newer nodgate that wrote it.");
        }
        Papers papers{content["credential"], content["voucher"], content["revocation"],
                      content["ceiling"].str()};
        if (papers.credential["ceiling"].str() != (papers.ceiling.empty() ? "" : sha256Hex(papers.ceiling))) {
            throw damagedPapers(folder, "its ceiling is not the one that was signed");
        }
        return papers;
    }

    receipts::Keyring m_keys;
    SigningKey m_user;
    fs::path m_root;
    fs::path m_revocations;
};

} // namespace

std::string Registry::checkedName(std::string_view name) {
    std::string lower = toLower(trimmed(name));
    if (lower.empty() || lower.size() > longestName || lower == "user" || lower.find_first_of("._-") == 0 ||
        lower.find_first_not_of(nameLetters) != std::string::npos) {
        throw badInput(
            "\"" + revealed(elided(name, 80)) + "\" cannot be an identity's name",
            "Use at most 64 letters, digits, dots, dashes and underscores, beginning with a letter "
            "or digit, and not the word user.");
    }
    return lower;
}

std::string Registry::defaultName(std::string_view profile) {
    std::string name = toLower(profile.substr(0, longestName - 6));
    std::ranges::replace_if(
        name, [](char c) { return nameLetters.find(c) == nameLetters.npos; }, '-');
    return name.empty()                                       ? "command"
           : name == "user" || name.find_first_of("._-") == 0 ? "agent-" + name
                                                              : name;
}

std::optional<Identity> Registry::find(std::string_view name) const {
    const std::string checked = checkedName(name);
    if (!fs::exists(m_paths.data / "identities")) {
        return std::nullopt;
    }
    const Shelf shelf(m_paths);
    return shelf.has(checked) ? std::optional(shelf.read(checked)) : std::nullopt;
}

Identity Registry::get(std::string_view name) const {
    std::optional<Identity> found = find(name);
    if (!found) {
        throw refused("there is no identity " + checkedName(name),
                      "`nodgate identity ls` lists them, and `nodgate identity create` makes one.");
    }
    return std::move(*found);
}

Identity Registry::usable(std::string_view name) const {
    Identity identity = get(name);
    if (identity.revoked()) {
        throw refused("the identity " + identity.name() + " is revoked",
                      "Use another. `nodgate identity create " + identity.name() +
                          "` gives its name a new key, without its old ceilings.");
    }
    return identity;
}

Identity Registry::ensure(std::string_view name) const {
    std::optional<Identity> found = find(name);
    return !found ? create(name, {}, {}) : found->revoked() ? usable(name) : std::move(*found);
}

std::vector<std::string> Registry::names() const {
    const Shelf shelf(m_paths);
    std::vector<std::string> all;
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(shelf.root(), missing)) {
        if (std::string name = entry.path().filename(); !name.starts_with('.') && shelf.has(name)) {
            all.push_back(std::move(name));
        }
    }
    std::ranges::sort(all);
    return all;
}

SigningKey Registry::keyOf(const Identity& identity) const {
    const fs::path folder = Shelf(m_paths).folder(identity.name());
    try {
        if (const SigningKey key = SigningKey::load(folder / keyFile); key.publicText() == identity.key()) {
            return key;
        }
    } catch (const Error& error) {
        throw damagedPapers(folder, error.what());
    }
    throw damagedPapers(folder, "its private key is another identity's");
}

SigningKey Registry::keyOfRun(const Json& identity) const {
    const Identity now = usable(identity["name"].str());
    if (now.key() != identity["key"].str()) {
        throw refused("the run's identity " + now.name() + " is revoked, and its name has a new key",
                      "Start a new run.");
    }
    return keyOf(now);
}

Identity Registry::create(std::string_view name, std::string_view parent, const std::string& ceiling) const {
    const std::string checked = checkedName(name);
    const Shelf shelf(m_paths);
    const std::optional<Identity> above = parent.empty() ? std::nullopt : std::optional(usable(parent));
    if (above && above->chain.size() >= longestChain) {
        throw refused("a chain of delegations holds " + std::to_string(longestChain) + " identities at most",
                      "Delegate from one that is higher up.");
    }
    const SigningKey signer = above ? keyOf(*above) : shelf.user();
    if (const std::optional<Identity> earlier = find(checked)) {
        if (!earlier->revoked()) {
            throw refused("the identity " + checked + " exists already",
                          "Choose another name, or revoke it first.");
        }
        fs::remove_all(shelf.retired(earlier->key())); // It is there where a backup was put back.
        fs::rename(shelf.folder(checked), shelf.retired(earlier->key()));
    }
    makePrivateDirectory(m_paths.data / "identities");
    const SigningKey key = SigningKey::loadOrCreate(shelf.folder(checked) / keyFile);
    const Json members = Json::object({{"name", checked},
                                       {"key", key.publicText()},
                                       {"parent", above ? above->name() : ""},
                                       {"ceiling", ceiling.empty() ? "" : sha256Hex(ceiling)}});
    shelf.write(
        {.credential = signStatement(signer, Purpose::Identity, "identity", members), .ceiling = ceiling});
    return shelf.read(checked);
}

Identity Registry::vouch(std::string_view name, const std::string& by, const Json& certificate) const {
    const Shelf shelf(m_paths);
    Identity identity = usable(name);
    Papers& papers = identity.chain.back();
    // Vouching again takes no certificate away.
    const Json kept = certificate.isNull() ? papers.voucher["certificate"] : certificate;
    papers.voucher = signStatement(shelf.user(), Purpose::Identity, "voucher",
                                   Json::object({{"key", papers.key()}, {"by", by}, {"certificate", kept}}));
    if (const std::string fault = identity.problem(shelf.user().publicText()); !fault.empty()) {
        throw refused(fault, "Ask the certifier for a certificate for " + papers.key() + ".");
    }
    if (shelf.isOwn(certificate["signer"].str())) {
        throw refused("the certificate is not a second person's: a past key of yours signed it",
                      "Have another person run `nodgate identity certify " + papers.key() + "`.");
    }
    if (!certificate.isNull() && certificate["expires_ms"].integer() <= nowMs()) {
        throw refused("the certificate has expired", "Ask the certifier for a new one.");
    }
    shelf.write(papers);
    return identity;
}

Identity Registry::revoke(std::string_view name, const std::string& by, const std::string& reason) const {
    const Shelf shelf(m_paths);
    Identity identity = get(name);
    if (Papers& papers = identity.chain.back(); papers.revocation.isNull()) {
        papers.revocation = signStatement(
            shelf.user(), Purpose::Identity, "revocation",
            Json::object({{"key", papers.key()}, {"by", by}, {"reason", elided(reason, 1000)}}));
        shelf.write(papers);
    }
    return identity;
}

void Registry::keepRevocations() const {
    if (!fs::exists(m_paths.data / "identities")) {
        return;
    }
    const Shelf shelf(m_paths);
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(shelf.root(), missing)) {
        try {
            shelf.keepRevocationIn(entry.path());
        } catch (const Error&) {
            // Damaged papers are refused where they are used; a full disk waits for next time.
        }
    }
}

} // namespace nodgate::identity
