// Signing skills, and the registry of them.

#include "app/daemon/methods/methods.h"
#include "core/base/text.h"
#include "core/skills/registry.h"
#include "core/skills/scan.h"
#include "core/skills/search.h"

#include <mutex>

namespace nodgate::server {
namespace {

using SkillWork = Json (*)(skills::Registry&, const Json& params, const receipts::SigningKey&);

/// Reading and scanning megabytes is nothing that live runs should wait for.
void withRegistry(const Invocation& in, SkillWork work) {
    const Services& services = in.supervisor.services();
    const auto alone = [params = in.params, data = services.paths.data, keys = services.keys, work] {
        static std::mutex turn;
        const std::lock_guard lock(turn);
        skills::Registry registry(data, keys);
        return work(registry, params, keys.current());
    };
    workAside(alone, in.call.finisher());
}

template <SkillWork Work>
void readSkills(const Invocation& in) {
    withRegistry(in, Work);
}

template <SkillWork Work>
void changeSkills(const Invocation& in) {
    in.requirePerson();
    withRegistry(in, Work);
}

/// People name the SKILL.md as often as its folder.
fs::path skillFolder(const Json& params) {
    const fs::path path = params["path"].str();
    if (!path.is_absolute()) {
        throw badInput("the skill's path must be absolute");
    }
    return equalsIgnoringCase(path.filename().native(), skills::instructionsFile) ? path.parent_path() : path;
}

Json skillInFull(const skills::Registry& registry, const skills::Skill& skill) {
    Json findings = Json::array();
    for (const Finding& finding : skill.findings) {
        findings.push(finding.toJson());
    }
    return registry.summary(skill.manifest).set("files", skill.manifest.files()).set("findings", findings);
}

Json signSkill(skills::Registry& registry, const Json& params, const receipts::SigningKey& key) {
    const fs::path folder = skillFolder(params);
    const skills::Package package = skills::readPackage(folder);
    std::vector<std::string> warnings;
    const auto manifest = skills::Manifest::sign(package, folder, key, warnings);
    const skills::Skill skill{manifest, {}, skills::scanPackage(package, manifest)};
    if (!skill.findings.empty()) {
        warnings.push_back("It reads like a prompt injection: " + skills::findingsInWords(skill.findings) +
                           ".");
    }
    writeFileAtomically(folder / skills::manifestFile, manifest.text(), 0644);
    return skillInFull(registry, skill).set("warnings", Json::strings(warnings));
}

Json addSkill(skills::Registry& registry, const Json& params, const receipts::SigningKey& /*key*/) {
    return skillInFull(registry, registry.add(skillFolder(params), {params["replace"].boolean(),
                                                                    params["accept_findings"].boolean()}));
}

Json listSkills(skills::Registry& registry, const Json& params, const receipts::SigningKey& /*key*/) {
    return Json::object(
        {{"skills", skills::search(registry.list(skills::Registry::Depth::Files), params["query"].str())}});
}

Json getSkill(skills::Registry& registry, const Json& params, const receipts::SigningKey& /*key*/) {
    return skillInFull(registry, registry.load(params["skill"].str()));
}

Json removeSkill(skills::Registry& registry, const Json& params, const receipts::SigningKey& /*key*/) {
    registry.remove(params["skill"].str());
    return Json::object();
}

Json listSigners(skills::Registry& registry, const Json& /*params*/, const receipts::SigningKey& /*key*/) {
    return Json::object({{"signers", registry.trust().signers().all()}});
}

Json trustSigner(skills::Registry& registry, const Json& params, const receipts::SigningKey& key) {
    registry.trust().addSigner(params["key"].str(), params["name"].str());
    return listSigners(registry, params, key);
}

Json distrustSigner(skills::Registry& registry, const Json& params, const receipts::SigningKey& key) {
    registry.trust().removeSigner(params["key"].str());
    return listSigners(registry, params, key);
}

} // namespace

MethodTable skillMethods() {
    return {{"skill.list", readSkills<listSkills>},     {"skill.get", readSkills<getSkill>},
            {"skill.signers", readSkills<listSigners>}, {"skill.sign", changeSkills<signSkill>},
            {"skill.add", changeSkills<addSkill>},      {"skill.remove", changeSkills<removeSkill>},
            {"skill.trust", changeSkills<trustSigner>}, {"skill.distrust", changeSkills<distrustSigner>}};
}

} // namespace nodgate::server
