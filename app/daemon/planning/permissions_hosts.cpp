// An agent's own hosts, laid under the run's policy.

#include "app/daemon/planning/permissions.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/policy/decide.h"

#include <algorithm>

namespace nodgate::server {
namespace {

/// Through the policy's own reader, which checks the rules and spells them canonically.
std::vector<policy::NetworkRule> rulesFor(const std::string& owner,
                                          const std::vector<agents::Destination>& destinations, bool allow) {
    Json rules = Json::array();
    for (const agents::Destination& each : destinations) {
        Json rule = Json::object({{"host", each.host}, {"verdict", allow ? "allow" : "deny"}});
        for (const auto& [key, list] : {std::pair{"methods", &each.methods}, {"paths", &each.paths}}) {
            if (!list->empty()) {
                rule.set(key, Json::strings(*list));
            }
        }
        rules.push(allow ? rule.set("ports", Json::array({443})) : rule);
    }
    const Json text = Json::object({{"version", 1}, {"network", Json::object({{"rules", rules}})}});
    std::vector<policy::NetworkRule> read = policy::parse(text.dump(), "the hosts of " + owner).network.rules;
    for (policy::NetworkRule& rule : read) {
        rule.id = owner + replaced(rule.id, "network.rules", allow ? ":hosts.allow" : ":hosts.refuse");
    }
    return read;
}

/// Whether the policy has this rule already, or allows all of its host.
bool settles(const policy::Network& network, const policy::NetworkRule& wanted) {
    return std::ranges::any_of(network.rules, [&wanted](const policy::NetworkRule& rule) {
        const bool methods = rule.methods.empty() ||
                             (!wanted.methods.empty() && std::ranges::includes(rule.methods, wanted.methods));
        const bool whole = rule.verdict == Verdict::Allow && rule.paths.empty();
        return rule.host == wanted.host && methods && rule.programs.empty() &&
               (whole || (rule.verdict == wanted.verdict && rule.paths == wanted.paths));
    });
}

constexpr const char* inlineOnPreset = "(inline, on a preset)";

/// Only the ids of inherited rules tell, and a stored policy has lost those.
bool extendsPreset(const policy::Policy& policy) {
    return std::ranges::any_of(policy::presetNames(), [&policy](const std::string& preset) {
        return std::ranges::any_of(
            policy.network.rules,
            [prefix = preset + ":"](const policy::NetworkRule& rule) { return rule.id.starts_with(prefix); });
    });
}

} // namespace

bool namesPreset(const std::string& name) {
    const auto isName = [&name](const std::string& preset) { return equalsIgnoringCase(name, preset); };
    return name == inlineOnPreset || std::ranges::any_of(policy::presetNames(), isName);
}

bool buildsOnPreset(const std::string& name, const fs::path& base) {
    try {
        return namesPreset(name) || extendsPreset(policy::load(name, base));
    } catch (const Error&) {
        return false;
    }
}

std::string inlinePolicyName(const policy::Policy& policy) {
    return extendsPreset(policy) ? inlineOnPreset : "(inline)";
}

std::vector<std::string> Permissions::admit(const AgentHosts& hosts) {
    admitted.push_back(hosts);
    policy::Network& network = policy.network;
    const auto add = [&network](const policy::NetworkRule& rule) {
        if (!settles(network, rule)) {
            network.rules.push_back(rule);
        }
    };
    if (network.fallback != Verdict::Deny) {
        std::ranges::for_each(rulesFor(hosts.owner, hosts.refused, false), add);
    }
    bool reachable = hosts.allowed.empty() || fromPreset || network.fallback == Verdict::Allow;
    for (const policy::NetworkRule& wanted : rulesFor(hosts.owner, hosts.allowed, true)) {
        if (fromPreset) {
            add(wanted);
            if (!policy::isProvider(network, wanted.host)) {
                network.providers.insert(std::ranges::lower_bound(network.providers, wanted.host),
                                         wanted.host);
            }
        }
        reachable =
            reachable || std::ranges::any_of(network.rules, [&wanted](const policy::NetworkRule& rule) {
                return rule.verdict == Verdict::Allow && policy::hostMatches(rule.host, wanted.host);
            });
    }
    if (reachable) {
        return {};
    }
    return {"The policy extends no preset and does not allow the model's host for " + hosts.owner +
            ". Add `extends: strict`, or to network.rules: {host: " + hosts.allowed.front().host +
            ", verdict: allow}"};
}

} // namespace nodgate::server
