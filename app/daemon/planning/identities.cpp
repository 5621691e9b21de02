// How a run gets its identity, and with that its ceilings.

#include "app/daemon/planning/identities.h"

#include "app/daemon/outcome.h"
#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/identity/ceilings.h"
#include "core/identity/delegation.h"

#include <algorithm>

namespace nodgate::server {
namespace {

/// A refusal of an identity keeps an agent from starting, while a bad name stays bad usage.
template <typename Work>
auto toStart(const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw error.kind() == Error::Kind::Refused ? asCannotStart(error) : error;
    }
}

} // namespace

void requireEnforceable(const Plan& plan, const policy::Policy& rules) {
    if (rules.ceilings.empty()) {
        return;
    }
    const std::string ceiling = " cannot enforce the ceiling of " + rules.ceilings.front().name;
    if (!plan.runtime->isolated()) {
        throw refused("the " + plan.runtime->name() + " runtime" + ceiling,
                      "Use the sandbox or container runtime.");
    }
    for (const runtime::Control& control : plan.options.settled.controls) {
        if (control.name == "network" && control.level != runtime::Control::Level::Enforced) {
            throw cannotStart("a far machine whose network is only Cooperative" + ceiling,
                              "Close its network, or use another machine or the sandbox runtime.");
        }
    }
}

Json standingOf(const Services& services, const identity::Identity& identity) {
    std::int64_t score = 100;
    for (const identity::Papers& papers : identity.chain) {
        score = std::min(score, services.scores.tallyOf(papers.key()).score());
    }
    return Json::object({{"name", identity.name()},
                         {"key", identity.key()},
                         {"user", identity.user()},
                         {"tier", trust::tierName(identity.tier(nowMs()))},
                         {"score", score}});
}

void planIdentity(Plan& plan, const Json& params, const Paths& paths) {
    const identity::Registry registry(paths);
    const std::string& named = params["identity"].str();
    plan.identity = named.empty() ? identity::Registry::defaultName(plan.profile ? plan.profile->name : "")
                                  : identity::Registry::checkedName(named);
    plan.required = trust::Requirement::fromJson(params["require"]);
    toStart([&] {
        if (!named.empty() || registry.find(plan.identity)) {
            const identity::Identity found = registry.usable(plan.identity);
            plan.identityKey = found.key();
            addCeilingsOf(found, plan.policy);
        }
        requireEnforceable(plan, plan.policy);
    });
    std::ranges::move(plan.obeyCeilings(plan.userEnvironment), std::back_inserter(plan.warnings));
    // A secret that is withheld is still watched for, unless its name is needed for the agent's own
    // key or for a canary.
    std::erase_if(plan.secrets, [&plan](const BoundSecret& secret) {
        const bool own = plan.profile && std::ranges::count(plan.profile->credentials, secret.env,
                                                            &agents::Credential::env) > 0;
        return secret.hosts.empty() &&
               (own || std::ranges::count(plan.policy.inspect.canaries, secret.env) > 0);
    });
    for (BoundSecret& secret : plan.secrets) {
        secret.variable = !secret.hosts.empty();
    }
}

std::string identityAfter(const Json& earlier, const std::string& wanted, bool fork, const Paths& paths) {
    const Json& before = earlier["identity"];
    if (before.isNull()) {
        return wanted;
    }
    const identity::Identity next = toStart(
        [&] { return identity::Registry(paths).usable(wanted.empty() ? before["name"].str() : wanted); });
    if (fork ? !next.descendsFrom(before["key"].str()) : next.key() != before["key"].str()) {
        const bool replaced = next.name() == before["name"].str();
        throw cannotStart("run " + earlier["id"].str() + " belongs to the identity " + before["name"].str() +
                              (replaced ? ", which was revoked" : ", and cannot go on as " + next.name()),
                          replaced ? "Start a new run."
                                   : "Leave --identity out, or fork the run to a delegate of that identity.");
    }
    return next.name();
}

receipts::SigningKey keyToStart(const Services& services, const std::string& run, const Plan& plan) {
    const std::string& workflow = plan.step["workflow"].str();
    const receipts::SigningKey key = services.keyOfChain(workflow.empty() ? run : workflow);
    if (services.keys.distrusts(key.publicText())) {
        throw refused((workflow.empty() ? "run " + run : "workflow " + workflow) +
                          " is signed by a key that you no longer trust",
                      workflow.empty() ? "Go on under your current key with `nodgate run --fork " + run + "`."
                                       : "Run the workflow anew.");
    }
    return key;
}

Json delegateToRun(const Services& services, const receipts::SigningKey& user, const std::string& run,
                   const Plan& plan, const Permissions& permissions) {
    const policy::Policy& rules = permissions.policy;
    requireEnforceable(plan, rules);
    const identity::Registry registry(services.paths);
    const identity::Identity identity = registry.ensure(plan.identity);
    const bool same = plan.identityKey.empty()
                          ? identity.chain.size() == 1 && identity.chain[0].ceiling.empty()
                          : identity.key() == plan.identityKey;
    if (!same) {
        throw refused("the identity " + identity.name() + " changed while the run was starting",
                      "Start it again.");
    }
    const Json standing = standingOf(services, identity);
    if (const std::string lack = rules.identity.with(plan.required).shortfall(standing); !lack.empty()) {
        throw refused(lack, "Use another identity, or see `nodgate identity show " + identity.name() + "`.");
    }
    return identity::delegate(identity.actingFor(user), registry.keyOf(identity), run,
                              sha256Hex(policy::canonicalText(rules)), standing["score"].integer());
}

} // namespace nodgate::server
