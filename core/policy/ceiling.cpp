#include "core/policy/ceiling.h"

#include "core/base/error.h"
#include "core/policy/judgement.h"

#include <algorithm>

namespace nodgate::policy {
namespace {

void addOneCeiling(Policy& policy, const Ceiling& ceiling) {
    const bool known = std::ranges::any_of(policy.ceilings, [&ceiling](const Ceiling& each) {
        return each.name == ceiling.name && each.text == ceiling.text;
    });
    if (!known && policy.ceilings.size() >= mostCeilings) {
        throw badInput("a policy can have " + std::to_string(mostCeilings) + " ceilings at most",
                       "Merge some.");
    }
    if (!known) {
        policy.ceilings.push_back(ceiling);
    }
}

/// These rules mean the same whoever gives them, and the gate knows them by name.
std::string ceilingRule(const Ceiling& ceiling, const std::string& rule) {
    const bool common = rule == privateRule || rule == "unparsed" || rule == "threat.narrow";
    return common ? rule : std::string(ceilingPrefix) + ceiling.name + ":" + rule;
}

void lowerTo(Decision& decision, const Ceiling& ceiling, Decision above) {
    if (above.route != decision.route && above.verdict != Verdict::Deny) {
        above = {Verdict::Deny, "network.resolve",
                 "It leads this name elsewhere than the run's policy does. Ask the user to make them agree."};
    }
    decision.privateListed = decision.privateListed && above.privateListed;
    if (above.verdict == Verdict::Allow) {
        return;
    }
    above.rule = ceilingRule(ceiling, above.rule);
    above.reason = "The ceiling of " + ceiling.name + " applies. " + above.reason;
    for (std::string& rule : above.alsoAsking) {
        rule = ceilingRule(ceiling, rule);
    }
    for (AskedCommand& command : above.asked) {
        const auto same = [&command](const AskedCommand& each) {
            return each.words == command.words && each.whole == command.whole && each.match == command.match;
        };
        if (std::ranges::none_of(decision.asked, same)) {
            decision.asked.push_back(std::move(command));
        }
    }
    combine(decision, std::move(above));
    if (decision.verdict != Verdict::Ask) {
        decision.asked.clear();
    }
}

bool isByCommandRule(const Decision& decision) {
    return decision.rule.find("commands.rules[") != std::string::npos;
}

} // namespace

Ceiling Ceiling::of(std::string name, Policy policy) {
    policy.ceilings.clear();
    Policy rules = policy;
    rules.inspect = {InspectMode::Off, InspectMode::Off, InspectMode::Off, InspectMode::Off};
    return {std::move(name), canonicalText(policy), std::move(policy.inspect),
            std::make_shared<const Policy>(std::move(rules))};
}

void addCeiling(Policy& policy, const std::string& name, const Policy& ceiling) {
    keepCeilings(policy, ceiling);
    addOneCeiling(policy, Ceiling::of(name, ceiling));
}

void keepCeilings(Policy& policy, const Policy& earlier) {
    for (const Ceiling& ceiling : earlier.ceilings) {
        addOneCeiling(policy, ceiling);
    }
}

Decision underCeilings(const Policy& policy, Decision decision,
                       const std::function<Decision(const Policy&)>& decideBy) {
    bool restricted = restrictsCommands(policy);
    for (const Ceiling& ceiling : policy.ceilings) {
        Decision above = decideBy(*ceiling.rules);
        // A program that a rule allows may start others past a default. So the decision names a rule
        // only where each policy with such a default has one.
        if (decision.verdict == Verdict::Allow && above.verdict == Verdict::Allow &&
            above.rule.find("commands.") != std::string::npos && restrictsCommands(*ceiling.rules)) {
            if (!std::exchange(restricted, true) || (isByCommandRule(decision) && !isByCommandRule(above))) {
                decision.rule = ceilingRule(ceiling, above.rule);
            }
        }
        lowerTo(decision, ceiling, std::move(above));
    }
    return decision;
}

bool restrictsCommands(const Policy& policy) {
    return policy.commands.fallback.value_or(Verdict::Allow) != Verdict::Allow;
}

bool ceilingsRestrictCommands(const Policy& policy) {
    return std::ranges::any_of(policy.ceilings,
                               [](const Ceiling& each) { return restrictsCommands(*each.rules); });
}

Policy withoutCommandDefaults(Policy policy) {
    policy.commands.fallback = Verdict::Allow;
    for (Ceiling& ceiling : policy.ceilings) {
        ceiling.rules = std::make_shared<const Policy>(withoutCommandDefaults(*ceiling.rules));
    }
    return policy;
}

} // namespace nodgate::policy
