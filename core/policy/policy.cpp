#include "core/policy/policy.h"

#include "core/base/error.h"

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

Policy forIsolatedRun(Policy policy) {
    std::erase_if(policy.commands.rules, [](const CommandRule& rule) { return rule.unlessIsolated; });
    for (Ceiling& ceiling : policy.ceilings) {
        Policy whole = forIsolatedRun(*ceiling.rules);
        whole.inspect = ceiling.inspect;
        ceiling = Ceiling::of(ceiling.name, std::move(whole));
    }
    return policy;
}

// The canonical text travels as it is, so a gate enforces exactly the text that receipts name.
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
