#include "core/policy/schema.h"

#include "core/policy/fields.h"

#include <algorithm>
#include <map>

namespace nodgate::policy {
namespace {

constexpr int longestApprovalSeconds = 7 * 24 * 60 * 60;

/// Adds a list's items to a sorted set.
template <typename Item>
void addItems(const yaml::Node& list, const auto& read, std::vector<Item>& set) {
    for (const yaml::Node& item : list.items()) {
        set.push_back(read(item));
    }
    std::sort(set.begin(), set.end());
    set.erase(std::unique(set.begin(), set.end()), set.end());
}

template <typename Item>
std::vector<Item> requiredItems(const yaml::Node& list, Item (*read)(const yaml::Node&)) {
    std::vector<Item> set;
    addItems(list, read, set);
    if (set.empty()) {
        throw list.error(list ? "the list is empty" : "the key is missing", "List at least one.");
    }
    return set;
}

/// An empty list could mean all or none, so it is refused.
template <typename Item>
std::vector<Item> narrowingItems(const yaml::Node& list, Item (*read)(const yaml::Node&)) {
    std::vector<Item> set;
    addItems(list, read, set);
    if (list && set.empty()) {
        throw list.error("the list is empty", "List at least one, or leave the key out.");
    }
    return set;
}

void readConditions(const yaml::Node& node, NetworkRule& rule) {
    node.allowKeys({"host", "ports", "methods", "paths", "verdict"});
    rule.host = field::hostPattern(node["host"]);
    rule.ports = narrowingItems(node["ports"], field::port);
    rule.methods = narrowingItems(node["methods"], field::method);
    rule.paths = narrowingItems(node["paths"], field::pathPattern);
}

void readConditions(const yaml::Node& node, CommandRule& rule) {
    node.allowKeys({"match", "verdict"});
    rule.match = field::text(node["match"]);
}

void readConditions(const yaml::Node& node, ToolRule& rule) {
    node.allowKeys({"tool", "verdict"});
    rule.tool = field::text(node["tool"]);
}

void readConditions(const yaml::Node& node, SqlRule& rule) {
    node.allowKeys({"statements", "verdict"});
    rule.statements = requiredItems(node["statements"], field::sqlStatement);
}

/// A file's own rules go before those it inherits, so they keep their numbers in the canonical form.
template <typename Section>
void applyRules(const yaml::Node& node, const Origin& origin, Section& section) {
    if (const yaml::Node fallback = node["default"]) {
        section.fallback = field::verdict(fallback);
    }
    decltype(section.rules) rules;
    for (const yaml::Node& item : node["rules"].items()) {
        auto& rule = rules.emplace_back();
        rule.id = origin.idPrefix + item.path();
        readConditions(item, rule);
        rule.verdict = field::verdict(item["verdict"]);
    }
    rules.insert(rules.end(), section.rules.begin(), section.rules.end());
    section.rules = std::move(rules);
}

template <typename Rule>
void applyRuleSection(const yaml::Node& node, const Origin& origin, RuleSection<Rule>& section) {
    node.allowKeys({"default", "rules"});
    applyRules(node, origin, section);
}

/// Reads entries that replace inherited ones of the same name, and sorts all by name.
template <typename Entry>
void overrideByName(const std::vector<yaml::Node>& nodes, Entry (*read)(const yaml::Node&),
                    const auto& nameOf, std::vector<Entry>& entries) {
    std::map<std::string, Entry> byName;
    for (const yaml::Node& node : nodes) {
        const Entry entry = read(node);
        if (!byName.emplace(nameOf(entry), entry).second) {
            throw node.error(yaml::cited(nameOf(entry)) + " is listed twice", "Keep one entry.");
        }
    }
    for (const Entry& inherited : entries) {
        byName.emplace(nameOf(inherited), inherited);
    }
    entries.clear();
    for (auto& named : byName) {
        entries.push_back(std::move(named.second));
    }
}

void applyNetwork(const yaml::Node& node, const Origin& origin, Network& network) {
    node.allowKeys({"default", "rules", "resolve", "trust"});
    applyRules(node, origin, network);
    const auto source = [](const Route& route) { return route.from.toString(); };
    overrideByName(node["resolve"].entries(), field::route, source, network.resolve);
    const auto pemFile = [&](const yaml::Node& item) { return field::expandedPath(item, origin.folder); };
    addItems(node["trust"], pemFile, network.trust);
}

void applyFiles(const yaml::Node& node, const Origin& origin, Files& files) {
    node.allowKeys({"read", "write", "hide"});
    const auto path = [&](const yaml::Node& item) { return field::filePath(item, origin.folder); };
    addItems(node["read"], path, files.read);
    addItems(node["write"], path, files.write);
    addItems(node["hide"], field::hidePattern, files.hide);
}

Secret readSecret(const yaml::Node& node) {
    node.allowKeys({"env", "hosts", "optional"});
    Secret secret;
    secret.env = field::variableName(node["env"]);
    secret.hosts = requiredItems(node["hosts"], field::hostPattern);
    secret.optional = node["optional"] && node["optional"].boolean();
    return secret;
}

void applyInspect(const yaml::Node& node, Inspect& inspect) {
    node.allowKeys({"secrets", "injection"});
    if (const yaml::Node mode = node["secrets"]) {
        inspect.secrets = static_cast<InspectMode>(mode.oneOf(inspectModeNames()));
    }
    if (const yaml::Node mode = node["injection"]) {
        inspect.injection = static_cast<InspectMode>(mode.oneOf(inspectModeNames()));
    }
}

void applyApprovals(const yaml::Node& node, Policy& policy) {
    node.allowKeys({"timeout"});
    if (const yaml::Node timeout = node["timeout"]) {
        policy.approvalTimeoutSeconds = static_cast<int>(timeout.integer(1, longestApprovalSeconds));
    }
}

} // namespace

const std::vector<std::string>& inspectModeNames() {
    static const std::vector<std::string> names{"off", "warn", "ask", "deny"};
    return names;
}

void checkOutline(const yaml::Node& root) {
    // The version comes first: a newer file's unknown keys are not its fault.
    if (const yaml::Node version = root["version"]; version && version.string() != "1") {
        throw version.error("version " + yaml::cited(version.string()) + " is not supported",
                            "Write `version: 1`, or use a newer nodgate.");
    }
    root.allowKeys({"version", "extends", "network", "commands", "tools", "sql", "files", "secrets",
                    "inspect", "approvals"});
}

void applySections(const yaml::Node& root, const Origin& origin, Policy& policy) {
    applyNetwork(root["network"], origin, policy.network);
    applyRuleSection(root["commands"], origin, policy.commands);
    applyRuleSection(root["tools"], origin, policy.tools);
    applyRuleSection(root["sql"], origin, policy.sql);
    applyFiles(root["files"], origin, policy.files);
    const auto variable = [](const Secret& secret) { return secret.env; };
    overrideByName(root["secrets"].items(), readSecret, variable, policy.secrets);
    applyInspect(root["inspect"], policy.inspect);
    applyApprovals(root["approvals"], policy);
}

} // namespace nodgate::policy
