#include "core/skills/manifest.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/skills/front_matter.h"
#include "core/skills/needs.h"

#include <algorithm>
#include <set>

namespace nodgate::skills {
namespace {

constexpr std::int64_t manifestVersion = 1;
constexpr const char* alteredRemedy =
    "Get the skill again from its signer. If the change is yours, run `nodgate skill sign` and add it again.";

Error altered(const fs::path& folder, const std::string& path, const char* how) {
    return refused((folder / revealed(path)).string() + " " + how + " since the skill was signed",
                   alteredRemedy);
}

/// The signature covers the members' compact form, so the file's layout and line ends are free.
Json withoutSignature(const Json& whole) {
    Json::Object members = whole.members();
    std::erase_if(members, [](const Json::Member& member) { return member.first == "signature"; });
    return members;
}

} // namespace

Manifest::Manifest(Json content, std::string signature, const fs::path& folder)
    : m_signed(std::move(content)), m_signature(std::move(signature)),
      m_needs(readNeeds(m_signed["permissions"].dump(), folder / manifestFile)) {
    if (name().empty() || canonicalName(name()) != name()) {
        throw refused((folder / manifestFile).string() + " gives the skill no usable name", alteredRemedy);
    }
}

Manifest Manifest::sign(const Package& package, const fs::path& folder, const receipts::SigningKey& key,
                        std::vector<std::string>& warnings) {
    FrontMatter front = readFrontMatter(package.at(instructionsFile).bytes, folder / instructionsFile,
                                        fs::weakly_canonical(folder).filename().native());
    std::ranges::move(front.warnings, std::back_inserter(warnings));
    Json files = Json::array();
    for (const auto& [path, file] : package) {
        if (path != manifestFile) {
            files.push(Json::object(
                {{"path", path}, {"sha256", sha256Hex(file.bytes)}, {"executable", file.executable}}));
        }
    }
    const auto needs = package.find(permissionsFile);
    const Json content =
        Json::object({{"version", manifestVersion},
                      {"name", front.name},
                      {"description", front.description},
                      {"signer", key.publicText()},
                      {"permissions", readNeeds(needs != package.end() ? needs->second.bytes : std::string(),
                                                folder / permissionsFile)},
                      {"files", files}});
    return {content, key.sign(receipts::Purpose::Skill, content.dump()), folder};
}

Manifest Manifest::read(std::string_view text, const fs::path& folder) {
    const std::string file = folder / manifestFile;
    Json whole;
    try {
        whole = Json::parse(cleanText(text));
    } catch (const Error& error) {
        throw refused(file + " is damaged: " + error.what(), alteredRemedy);
    }
    if (whole["version"].integer() > manifestVersion) {
        throw refused(file + " has version " + whole["version"].dump() + ", which this nodgate cannot read",
                      "Use a newer nodgate.");
    }
    const Json content = withoutSignature(whole);
    const auto key = receipts::PublicKey::parse(whole["signer"].str());
    if (whole["version"].integer() != manifestVersion || !key || key->text() != whole["signer"].str() ||
        !key->verifies(receipts::Purpose::Skill, content.dump(), whole["signature"].str())) {
        throw refused("the signature of " + file + " does not hold", alteredRemedy);
    }
    return {content, whole["signature"].str(), folder};
}

Manifest Manifest::verify(Package& package, const fs::path& folder) {
    if (!package.contains(manifestFile)) {
        throw refused("the skill in " + folder.string() + " is not signed",
                      "Read it, and vouch for it with `nodgate skill sign " + folder.string() + "`.");
    }
    Manifest manifest = read(package.at(manifestFile).bytes, folder);
    package.at(manifestFile).executable = false;
    std::set<std::string> listed{manifestFile};
    for (const Json& entry : manifest.files().items()) {
        const std::string& path = entry["path"].str();
        const auto file = package.find(path);
        if (file == package.end()) {
            throw altered(folder, path, "has gone");
        }
        if (const std::string& bytes = file->second.bytes; sha256Hex(bytes) != entry["sha256"].str()) {
            const bool onlyEnds = sha256Hex(cleanText(bytes)) == entry["sha256"].str();
            throw altered(folder, path, onlyEnds ? "has other line ends or another encoding" : "has changed");
        }
        file->second.executable = entry["executable"].boolean();
        listed.insert(path);
    }
    for (const auto& [path, file] : package) {
        if (!listed.contains(path)) {
            throw altered(folder, path, "was added");
        }
    }
    return manifest;
}

std::string Manifest::digest() const {
    return sha256Hex(m_signed.dump());
}

/// A member and a file a line, for the sake of diffs.
std::string Manifest::text() const {
    std::string out = "{\n";
    for (const auto& [key, value] : m_signed.members()) {
        std::vector<std::string> lines(value.items().size());
        std::ranges::transform(value.items(), lines.begin(), &Json::dump);
        out += "  " + Json(key).dump() + ": " +
               (lines.empty() ? value.dump() : "[\n    " + join(lines, ",\n    ") + "\n  ]") + ",\n";
    }
    return out + "  \"signature\": " + Json(m_signature).dump() + "\n}\n";
}

} // namespace nodgate::skills
