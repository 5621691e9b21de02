// A run's skills: the check before mounting, the mounts, and discovery.

#include "app/daemon/skills.h"

#include "core/base/text.h"
#include "core/policy/decide.h"
#include "core/skills/front_matter.h"
#include "core/skills/needs.h"
#include "core/skills/registry.h"
#include "core/skills/scan.h"
#include "core/skills/search.h"

#include <algorithm>

namespace nodgate::server {
namespace {

constexpr std::size_t mostSkillsInRun = 32;
constexpr std::size_t mostSkillsFound = 50;
constexpr const char* isolatedSkills = "/nodgate/skills";

skills::Registry skillRegistry(const Paths& paths) {
    return {paths.data, receipts::SigningKey::loadOrCreate(paths.signingKey()).publicText()};
}

std::vector<skills::Shortfall> shortfallsIn(const Plan& plan, const policy::Policy& rules,
                                            const Json& needs) {
    return skills::shortfalls(needs, plan.runtime->isolated() ? policy::forIsolatedRun(rules) : rules,
                              runtime::valueOf(plan.userEnvironment, "HOME"));
}

/// What asks can still be allowed when it happens, unless nobody is there to answer.
bool barsSkill(const Plan& plan, const skills::Shortfall& shortfall) {
    return shortfall.verdict == Verdict::Deny || plan.unattended;
}

void requirePermitted(Plan& plan, const skills::Manifest& manifest) {
    std::vector<std::string> barred;
    std::vector<std::string> fixes;
    for (const skills::Shortfall& each : shortfallsIn(plan, plan.policy, manifest.needs())) {
        if (barsSkill(plan, each)) {
            barred.push_back(each.words() + (each.verdict == Verdict::Ask ? ", in an unattended run" : ""));
            fixes.push_back(each.fix);
        } else {
            plan.warnings.push_back("The skill " + manifest.name() + " needs " + each.words() + ".");
        }
    }
    if (!barred.empty()) {
        throw cannotStart("the skill " + manifest.name() + " needs " + join(barred, "; and "),
                          "A skill never widens a policy. In " + plan.policyName + ":\n  " +
                              join(fixes, "\n  "));
    }
}

/// The user has read these findings, but a policy that is strict about injection still holds.
void requireFindingsTolerated(Plan& plan, const skills::Skill& skill) {
    const policy::Decision decision = policy::decideOnReceived(plan.policy, "", skill.findings);
    const std::string what = "skill " + skill.manifest.name() + " has findings that you accepted";
    if (decision.verdict != Verdict::Allow) {
        throw cannotStart("the " + what + ", and " + decision.rule +
                              " does not: " + skills::findingsInWords(skill.findings),
                          "Run without the skill, or with `inspect: {injection: warn}`.");
    }
    if (!decision.findings.empty()) {
        plan.warnings.push_back("The " + what + ": " + skills::findingsInWords(skill.findings) + ".");
    }
}

const skills::Skill* mountedSkill(const Plan& plan, const std::string& name) {
    const auto found =
        std::ranges::find(plan.skills, name, [](const auto& skill) { return skill->manifest.name(); });
    return found != plan.skills.end() ? found->get() : nullptr;
}

Json skillInRecord(const skills::Manifest& manifest) {
    return Json::object(
        {{"name", manifest.name()}, {"digest", manifest.digest()}, {"signer", manifest.signer()}});
}

} // namespace

void planSkills(Plan& plan, const Json& params, const Paths& paths) {
    const std::vector<std::string> names = params["skills"].toStrings();
    if (names.empty()) {
        return;
    }
    if (names.size() > mostSkillsInRun) {
        throw badInput("a run takes 32 skills at most", "Name fewer.");
    }
    try {
        const skills::Registry registry = skillRegistry(paths);
        for (const std::string& name : names) {
            if (mountedSkill(plan, skills::canonicalName(name)) == nullptr) {
                const auto skill = std::make_shared<const skills::Skill>(registry.load(name));
                requirePermitted(plan, skill->manifest);
                requireFindingsTolerated(plan, *skill);
                plan.skills.push_back(skill);
            }
        }
    } catch (const Error& error) {
        throw cannotStart(error.what(), error.remedy());
    }
    if (plan.profile && (!plan.runtime->isolated() || plan.profile->skills.empty())) {
        plan.warnings.push_back(
            std::string(plan.runtime->isolated() ? "The agent's profile names no folder for skills"
                                                 : "The agent has your own home, which is left as it is") +
            ", so it does not list the run's skills. Point it to $NODGATE_SKILLS in the task.");
    }
}

Json skillsOf(const Plan& plan) {
    Json list = Json::array();
    for (const auto& skill : plan.skills) {
        list.push(skillInRecord(skill->manifest));
    }
    return list;
}

void mountSkills(Plan& plan, Journal& journal, runtime::Request& request) {
    const fs::path folder = request.directory / "skills";
    fs::remove_all(folder);
    for (const auto& skill : plan.skills) {
        const skills::Manifest& manifest = skill->manifest;
        skills::writePackage(skill->package, folder / manifest.name());
        if (plan.profile && !plan.profile->skills.empty()) {
            request.caches.push_back(
                {folder / manifest.name(), fs::path(plan.profile->skills) / manifest.name(), false});
        }
        Json findings = Json::array();
        for (const Finding& finding : skill->findings) {
            findings.push(finding.toJson());
        }
        journal.add(
            {.kind = "skill",
             .summary = "The skill " + manifest.name() + " is checked and mounted",
             .by = "nodgate",
             .detail =
                 skillInRecord(manifest).set("permissions", manifest.needs()).set("accepted", findings)});
    }
    if (!plan.skills.empty()) {
        request.shares.push_back({folder, isolatedSkills});
        plan.variables["NODGATE_SKILLS"] = plan.runtime->isolated() ? isolatedSkills : folder;
    }
}

Json discoverSkills(Services& services, const Plan& plan, const policy::Policy& inForce,
                    const std::string& query) {
    const skills::Registry registry = skillRegistry(services.paths);
    // A run keeps what it was given, whatever has become of the registry.
    Json::Array all;
    for (const auto& skill : plan.skills) {
        all.push_back(registry.summary(skill->manifest));
    }
    for (Json& entry : registry.list(skills::Registry::Depth::Manifest)) {
        if (entry["problem"].str().empty() && mountedSkill(plan, entry["name"].str()) == nullptr) {
            all.push_back(std::move(entry));
        }
    }
    Json::Array found = skills::search(all, query);
    found.resize(std::min(found.size(), mostSkillsFound));
    for (Json& entry : found) {
        Json missing = Json::array();
        for (const skills::Shortfall& each : shortfallsIn(plan, inForce, entry["permissions"])) {
            if (barsSkill(plan, each)) {
                missing.push("It needs " + each.words() + ".");
            }
        }
        const std::string name = entry["name"].str();
        const bool mounted = mountedSkill(plan, name) != nullptr;
        const fs::path top = plan.runtime->isolated() ? isolatedSkills : "$NODGATE_SKILLS";
        entry = Json::object({{"name", name},
                              {"description", entry["description"]},
                              {"mounted", mounted},
                              {"path", mounted ? (top / name / skills::instructionsFile).string() : ""},
                              {"permitted", missing.items().empty()},
                              {"missing", missing}});
    }
    return found;
}

} // namespace nodgate::server
