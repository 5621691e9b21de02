#include "core/skills/registry.h"

#include "core/base/text.h"
#include "core/skills/front_matter.h"
#include "core/skills/needs.h"
#include "core/skills/scan.h"
#include "core/yaml/yaml.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>

namespace nodgate::skills {
namespace {

constexpr std::size_t mostSkills = 1000;

Manifest manifestIn(const fs::path& folder) {
    return Manifest::read(readFile(folder / manifestFile, mostBytes), folder);
}

/// A reader sees the old skill or the new, and a failure keeps the old.
void install(const Package& package, const fs::path& folder) {
    const fs::path draft = folder.parent_path() / ".new";
    fs::remove_all(draft);
    writePackage(package, draft);
    const unsigned how = fs::exists(fs::symlink_status(folder)) ? RENAME_EXCHANGE : 0;
    if (::renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, folder.c_str(), how) != 0) {
        if (errno != EINVAL) {
            throw systemError("cannot write " + folder.string());
        }
        fs::remove_all(folder); // NFS cannot exchange.
        fs::rename(draft, folder);
    }
    fs::remove_all(draft);
}

} // namespace

Registry::Registry(const fs::path& data, const receipts::Keyring& own)
    : m_folder(data / "skills"), m_trust(data / "skill-trust.json", own) {}

std::vector<std::string> Registry::names() const {
    std::vector<std::string> all;
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(m_folder, missing)) {
        if (const std::string name = entry.path().filename(); canonicalName(name) == name) {
            all.push_back(name);
        }
    }
    std::ranges::sort(all);
    return all;
}

fs::path Registry::folderOf(std::string_view name) const {
    const std::vector<std::string> all = names();
    if (name.find('/') != std::string_view::npos || std::ranges::count(all, canonicalName(name)) == 0) {
        const auto near = yaml::nearestWord(name, all);
        throw refused("there is no skill " + yaml::cited(name),
                      (near ? "Did you mean " + *near + "? " : "") +
                          "`nodgate skill ls` lists them, and `nodgate skill add FOLDER` adds one.");
    }
    return m_folder / canonicalName(name);
}

void Registry::requireTrusted(const Manifest& manifest) const {
    if (m_trust.signers().ownState(manifest.signer()) == "distrusted") {
        throw refused("the skill " + manifest.name() +
                          " is signed by a past key of yours that you no longer trust",
                      "Read it, run `nodgate skill sign` on its folder, and add it again.");
    }
    if (!m_trust.signers().nameOf(manifest.signer())) {
        throw refused("the skill " + manifest.name() + " is signed by a key that you do not trust",
                      "If you know whose key it is, run `nodgate skill trust " + manifest.signer() + "`.");
    }
}

void Registry::requireInPlace(const Manifest& manifest, const fs::path& folder) const {
    if (manifest.name() != folder.filename() || fs::is_symlink(folder)) {
        throw refused(folder.string() + " is a symlink, or holds another skill",
                      "Remove it with `nodgate skill rm`, and add the skill again.");
    }
    requireTrusted(manifest);
}

void Registry::requireAccepted(const Skill& skill) const {
    std::vector<Finding> unread = skill.findings;
    std::erase_if(unread, [this, digest = skill.manifest.digest()](const Finding& finding) {
        return m_trust.accepts(digest, finding);
    });
    if (!unread.empty()) {
        throw refused("the skill " + skill.manifest.name() +
                          " reads like a prompt injection: " + findingsInWords(unread),
                      "Read those files. If they are harmless, add the skill with --accept-findings.");
    }
}

void Registry::requireSameSigner(const Manifest& manifest) const {
    const Json::Array all = list(Depth::Manifest);
    const auto before =
        std::ranges::find(all, manifest.name(), [](const Json& each) { return each["name"].str(); });
    const std::string earlier = before != all.end() ? (*before)["signer"].str() : "";
    const auto isOwn = [this](const std::string& key) { return !m_trust.signers().ownState(key).empty(); };
    if (!earlier.empty() && earlier != manifest.signer() && !(isOwn(earlier) && isOwn(manifest.signer()))) {
        throw refused("you have a skill " + manifest.name() + " from another signer",
                      "Add this one with --replace to drop that one.");
    }
}

Skill Registry::add(const fs::path& folder, Consent consent) {
    Package package = readPackage(folder);
    Skill skill{Manifest::verify(package, folder), std::move(package)};
    requireTrusted(skill.manifest);
    if (!consent.replace) {
        requireSameSigner(skill.manifest);
    }
    const fs::path place = m_folder / skill.manifest.name();
    if (names().size() >= mostSkills && !fs::exists(place)) {
        throw refused("the registry has reached its limit of 1000 skills", "Remove some.");
    }
    makePrivateDirectory(m_folder);
    skill.findings = scanPackage(skill.package, skill.manifest);
    if (consent.findings && !skill.findings.empty()) {
        m_trust.accept(skill.manifest.digest(), skill.findings);
    }
    requireAccepted(skill);
    install(skill.package, place);
    return skill;
}

void Registry::remove(std::string_view name) {
    fs::remove_all(folderOf(name));
}

Skill Registry::load(std::string_view name) const {
    const fs::path folder = folderOf(name);
    Package package = readPackage(folder);
    Skill skill{Manifest::verify(package, folder), std::move(package)};
    requireInPlace(skill.manifest, folder);
    skill.findings = scanPackage(skill.package, skill.manifest);
    requireAccepted(skill);
    return skill;
}

Json::Array Registry::list(Depth depth) const {
    Json::Array all;
    for (const std::string& name : names()) {
        const fs::path folder = m_folder / name;
        Json entry = Json::object({{"name", name}, {"permissions", readNeeds("", "")}});
        for (const char* key : {"description", "digest", "signer", "signer_name"}) {
            entry.set(key, "");
        }
        try {
            const Manifest manifest = manifestIn(folder);
            entry = summary(manifest).set("name", name);
            requireInPlace(manifest, folder);
            if (depth == Depth::Files) {
                Package package = readPackage(folder);
                Manifest::verify(package, folder);
            }
        } catch (const std::exception& error) {
            entry.set("problem", describe(error));
        }
        all.push_back(std::move(entry));
    }
    return all;
}

Json Registry::summary(const Manifest& manifest) const {
    return Json::object({{"name", manifest.name()},
                         {"description", manifest.description()},
                         {"digest", manifest.digest()},
                         {"signer", manifest.signer()},
                         {"signer_name", m_trust.signers().nameOf(manifest.signer()).value_or("")},
                         {"permissions", manifest.needs()},
                         {"problem", ""}});
}

} // namespace nodgate::skills
