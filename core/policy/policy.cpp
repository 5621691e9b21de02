#include "core/policy/policy.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/shell/shell.h"
#include "core/yaml/yaml.h"

#include <unistd.h>

#include <algorithm>

namespace nodgate::policy {
namespace {

constexpr int transferVersion = 1;

void forEachRuleId(auto& policy, const auto& visit) {
    const auto each = [&visit](auto& section) {
        for (auto& rule : section.rules) {
            visit(rule.id);
        }
    };
    each(policy.network);
    each(policy.commands);
    each(policy.tools);
    each(policy.sql);
    for (auto& limit : policy.network.limits) {
        visit(limit.id);
    }
    each(policy.edits);
    each(policy.messages);
    each(policy.containers);
    each(policy.browser);
}

} // namespace

std::vector<std::string> warnings(const Policy& policy) {
    std::vector<std::string> all;
    for (const CommandRule& rule : policy.commands.rules) {
        if (std::ranges::any_of(split(rule.match, ' '), [](const std::string& word) {
                return shell::isOneOf(word, "| || && ; > >> <");
            })) {
            all.push_back(rule.id + ": `match` names one program and its words, so a pipe, chain or redirect "
                                    "in it matches nothing. Give each program a rule.");
        }
    }
    // No error, since it may be meant, and a policy that has loaded once must always load.
    for (const std::string& line : split(canonicalText(policy), '\n')) {
        if (const auto slip = yaml::slipIn(line)) {
            all.push_back(yaml::cited(trimmed(line)) + " holds " + slip->name +
                          ", which matches only itself. " + slip->remedy);
        }
    }
    if (policy.containers.names.empty() && policy.containers.isSet()) {
        all.emplace_back(
            "containers: `names` lists none, so the gateway is closed and its rules allow nothing.");
    }
    if (policy.mode == Mode::Audit) {
        all.emplace_back(
            "mode is audit: what the policy would ask about or deny is recorded and let through.");
    }
    for (const std::string& file : policy.network.trust) {
        if (::access(file.c_str(), R_OK) != 0) {
            all.push_back("network.trust: cannot read " + file + ". No run starts until it is there.");
        }
    }
    return all;
}

// The canonical text travels as it is, so a gate enforces exactly the text that receipts name.
Policy forIsolatedRun(Policy policy) {
    std::erase_if(policy.commands.rules, [](const CommandRule& rule) { return rule.unlessIsolated; });
    for (Ceiling& ceiling : policy.ceilings) {
        Policy whole = forIsolatedRun(*ceiling.rules);
        whole.inspect = ceiling.inspect;
        ceiling = Ceiling::of(ceiling.name, std::move(whole));
    }
    return policy;
}

Json toJson(const Policy& policy) {
    Json ids = Json::array();
    forEachRuleId(policy, [&ids](const std::string& id) { ids.push(id); });
    return Json::object({{"version", transferVersion}, {"text", canonicalText(policy)}, {"rule_ids", ids}});
}

Policy fromJson(const Json& json) {
    if (json["version"].integer() != transferVersion) {
        throw badInput("the policy comes from another version of nodgate", "Run `nodgate daemon stop`.");
    }
    Policy policy = parse(json["text"].str(), "/policy.yaml");
    const Json::Array& ids = json["rule_ids"].items();
    std::size_t count = 0;
    forEachRuleId(policy, [&](std::string& id) {
        id = count < ids.size() ? ids[count].str() : "";
        ++count;
    });
    if (count != ids.size()) {
        throw badInput("the policy's rules and their ids differ in number", "Run `nodgate daemon stop`.");
    }
    return policy;
}

} // namespace nodgate::policy
