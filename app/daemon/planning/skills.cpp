// A run's skills: the check before mounting, the mounts, and discovery.

#include "app/daemon/planning/skills.h"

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
    return {paths.data, receipts::Keyring::loadOrCreate(paths.signingKey())};
}

using Mounted = std::vector<std::shared_ptr<const skills::Skill>>;

/// What of a run decides whether it may have a skill.
struct Grounds {
    policy::Policy rules;
    fs::path home;
    Mounted mounted;
    bool isolated = false;
    bool unattended = false;

    static Grounds of(const Plan& plan, const policy::Policy& rules) {
        const bool isolated = plan.runtime->isolated();
        return {isolated ? policy::forIsolatedRun(rules) : rules,
                runtime::valueOf(plan.userEnvironment, "HOME"), plan.skills, isolated, plan.unattended};
    }

    std::vector<skills::Shortfall> shortfalls(const Json& needs) const {
        return skills::shortfalls(needs, rules, home);
    }

    /// What asks can still be allowed when it happens, unless nobody is there to answer.
    bool bars(const skills::Shortfall& shortfall) const {
        return shortfall.verdict == Verdict::Deny || unattended;
    }
};

void requirePermitted(Plan& plan, const skills::Manifest& manifest) {
    const Grounds grounds = Grounds::of(plan, plan.policy);
    std::vector<std::string> barred;
    std::vector<std::string> fixes;
    for (const skills::Shortfall& each : grounds.shortfalls(manifest.needs())) {
        if (grounds.bars(each)) {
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

const skills::Skill* mountedSkill(const Mounted& mounted, const std::string& name) {
    const auto found =
        std::ranges::find(mounted, name, [](const auto& skill) { return skill->manifest.name(); });
    return found != mounted.end() ? found->get() : nullptr;
}

Json skillInRecord(const skills::Manifest& manifest) {
    return Json::object(
        {{"name", manifest.name()}, {"digest", manifest.digest()}, {"signer", manifest.signer()}});
}

Json discoverSkills(const skills::Registry& registry, const Grounds& grounds, const std::string& query) {
    // A run keeps what it was given, whatever has become of the registry.
    Json::Array all;
    for (const auto& skill : grounds.mounted) {
        all.push_back(registry.summary(skill->manifest));
    }
    for (Json& entry : registry.list(skills::Registry::Depth::Manifest)) {
        if (entry["problem"].str().empty() && mountedSkill(grounds.mounted, entry["name"].str()) == nullptr) {
            all.push_back(std::move(entry));
        }
    }
    Json::Array found = skills::search(all, query);
    found.resize(std::min(found.size(), mostSkillsFound));
    for (Json& entry : found) {
        Json missing = Json::array();
        for (const skills::Shortfall& each : grounds.shortfalls(entry["permissions"])) {
            if (grounds.bars(each)) {
                missing.push("It needs " + each.words() + ".");
            }
        }
        const std::string name = entry["name"].str();
        const bool mounted = mountedSkill(grounds.mounted, name) != nullptr;
        const fs::path top = grounds.isolated ? isolatedSkills : "$NODGATE_SKILLS";
        entry = Json::object({{"name", name},
                              {"description", entry["description"]},
                              {"mounted", mounted},
                              {"path", mounted ? (top / name / skills::instructionsFile).string() : ""},
                              {"permitted", missing.items().empty()},
                              {"missing", missing}});
    }
    return found;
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
            if (mountedSkill(plan.skills, skills::canonicalName(name)) == nullptr) {
                const auto skill = std::make_shared<const skills::Skill>(registry.load(name));
                requirePermitted(plan, skill->manifest);
                requireFindingsTolerated(plan, *skill);
                plan.skills.push_back(skill);
            }
        }
    } catch (const Error& error) {
        throw asCannotStart(error);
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

std::function<Json()> skillSearch(Services& services, const Plan& plan, const policy::Policy& inForce,
                                  const std::string& query) {
    return [paths = services.paths, grounds = Grounds::of(plan, inForce), query] {
        return discoverSkills(skillRegistry(paths), grounds, query);
    };
}

} // namespace nodgate::server
