#include "core/policy/schema.h"

#include "core/base/text.h"
#include "core/model/action.h"
#include "core/policy/lists.h"
#include "core/yaml/version.h"

#include <algorithm>
#include <map>

namespace nodgate::policy {
namespace {

constexpr int longestApprovalSeconds = 7 * 24 * 60 * 60;
constexpr int largestCount = 1'000'000'000;

/// A file's own rules go before those it inherits, so they keep their numbers in the canonical form.
template <typename Section>
void applyRuleList(const yaml::Node& node, const Origin& origin, Section& section) {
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

template <typename Section>
void applyRules(const yaml::Node& node, const Origin& origin, Section& section) {
    if (const yaml::Node fallback = node["default"]) {
        section.fallback = field::verdict(fallback);
    }
    applyRuleList(node, origin, section);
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

Limit readLimit(const yaml::Node& node, const Origin& origin) {
    node.allowKeys({"host", "per", "requests_per_minute", "bytes_sent", "bytes_received"});
    Limit limit{.id = origin.idPrefix + node.path()};
    if (const yaml::Node host = node["host"]) {
        limit.host = field::hostPattern(host);
    }
    limit.perRun = node["per"] && node["per"].oneOf({"host", "run"}) == 1;
    if (const yaml::Node rate = node["requests_per_minute"]) {
        limit.requestsPerMinute = rate.integer(1, largestCount);
    }
    if (const yaml::Node sent = node["bytes_sent"]) {
        limit.bytesSent = field::byteCount(sent);
    }
    if (const yaml::Node received = node["bytes_received"]) {
        limit.bytesReceived = field::byteCount(received);
    }
    if (!limit.requestsPerMinute && !limit.bytesSent && !limit.bytesReceived) {
        throw node.error("it limits nothing", "Give requests_per_minute, bytes_sent or bytes_received.");
    }
    return limit;
}

void applyLimits(const yaml::Node& list, const Origin& origin, std::vector<Limit>& limits) {
    auto beforeInherited = limits.begin();
    for (const yaml::Node& item : list.items()) {
        beforeInherited = limits.insert(beforeInherited, readLimit(item, origin)) + 1;
    }
}

void applyNetwork(const yaml::Node& node, const Origin& origin, Network& network) {
    node.allowKeys(
        {"default", "rules", "resolve", "trust", "limits", "providers", "upstream_proxy", "no_proxy"});
    applyRules(node, origin, network);
    const auto source = [](const Route& route) { return route.from.toString(); };
    overrideByName(node["resolve"].entries(), field::route, source, network.resolve);
    const auto pemFile = [&](const yaml::Node& item) { return field::expandedPath(item, origin.folder); };
    addItems(node["trust"], pemFile, network.trust);
    applyLimits(node["limits"], origin, network.limits);
    addItems(node["providers"], field::hostPattern, network.providers);
    if (const yaml::Node proxy = node["upstream_proxy"]) {
        network.upstreamProxy = field::proxyUrl(proxy);
    }
    addItems(node["no_proxy"], field::hostPattern, network.noProxy);
}

void applyContainers(const yaml::Node& node, const Origin& origin, Containers& containers) {
    node.allowKeys({"names", "hide", "default", "rules", "blocked_paths"});
    applyRules(node, origin, containers);
    if (containers.fallback == Verdict::Allow) {
        throw node["default"].error("only listed commands may run unasked in a container",
                                    "Write ask or deny, and give each command a rule.");
    }
    addItems(node["names"], field::containerPattern, containers.names);
    addItems(node["hide"], field::containerPattern, containers.hide);
    addItems(node["blocked_paths"], field::blockedPath, containers.blockedPaths);
}

void applyBrowser(const yaml::Node& node, const Origin& origin, Browser& browser) {
    node.allowKeys({"submit", "upload", "download", "rules"});
    for (std::size_t index = 0; index < BrowserAction::names.size(); ++index) {
        if (const yaml::Node verdict = node[BrowserAction::names.at(index)]) {
            browser.verdicts.at(index) = field::verdict(verdict);
        }
    }
    applyRuleList(node, origin, browser);
}

void applyFiles(const yaml::Node& node, const Origin& origin, Files& files) {
    node.allowKeys({"read", "write", "hide"});
    const auto path = [&](const yaml::Node& item) { return field::filePath(item, origin.folder); };
    addItems(node["read"], path, files.read);
    addItems(node["write"], path, files.write);
    addItems(node["hide"], field::hidePattern, files.hide);
}

std::string secretHeader(const yaml::Node& node) {
    std::string name = toLower(field::text(node));
    if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") != std::string::npos) {
        // The text is not repeated: it may hold the secret itself.
        throw node.error("not the name of a header", "Give the name alone, such as x-api-key.");
    }
    return name;
}

Secret readSecret(const yaml::Node& node) {
    node.allowKeys({"env", "hosts", "headers", "optional"});
    Secret secret;
    secret.env = field::variableName(node["env"]);
    secret.hosts = requiredItems(node["hosts"], field::hostPattern);
    secret.headers = narrowingItems(node["headers"], secretHeader);
    secret.optional = node["optional"] && node["optional"].boolean();
    return secret;
}

void applyInspect(const yaml::Node& node, Inspect& inspect) {
    node.allowKeys({"secrets", "injection", "entropy", "tools", "exempt", "canaries"});
    for (const auto& [key, mode] : {std::pair{"secrets", &inspect.secrets},
                                    {"injection", &inspect.injection},
                                    {"entropy", &inspect.entropy},
                                    {"tools", &inspect.tools}}) {
        if (const yaml::Node value = node[key]) {
            *mode = static_cast<InspectMode>(value.oneOf(inspectModeNames()));
        }
    }
    for (const yaml::Node& item : node["exempt"].items()) {
        item.allowKeys({"hosts", "findings"});
        auto hosts = requiredItems(item["hosts"], field::hostPattern);
        auto findings = requiredItems(item["findings"], field::text);
        inspect.exempt.push_back({std::move(hosts), std::move(findings)});
    }
    addItems(node["canaries"], field::variableName, inspect.canaries);
}

void applyThreshold(const yaml::Node& node, std::optional<int>& threshold) {
    if (node && equalsIgnoringCase(trimmed(node.string()), "off")) {
        threshold.reset();
    } else if (node) {
        threshold = static_cast<int>(node.integer(1, largestCount));
    }
}

void applyThreat(const yaml::Node& node, Threat& threat) {
    if (node && !node.isMap()) {
        node.oneOf({"off"});
        threat = {std::nullopt, std::nullopt};
        return;
    }
    node.allowKeys({"narrow", "pause"});
    applyThreshold(node["narrow"], threat.narrow);
    applyThreshold(node["pause"], threat.pause);
}

/// A canary in a secret's variable would take the place of the credential that the agent needs.
void checkCanaries(const yaml::Node& root, const Policy& policy) {
    for (const Secret& secret : policy.secrets) {
        if (std::ranges::binary_search(policy.inspect.canaries, secret.env)) {
            throw root["inspect"]["canaries"].error(secret.env + " is both a canary and a secret",
                                                    "Give the canary another name.");
        }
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
    yaml::requireFirstVersion(root);
    root.allowKeys({"version", "extends", "network", "commands", "edits", "tools", "sql", "messages", "files",
                    "secrets", "inspect", "approvals", "mode", "threat", "identity", "ceilings", "containers",
                    "browser"});
}

void applySections(const yaml::Node& root, const Origin& origin, Policy& policy) {
    applyNetwork(root["network"], origin, policy.network);
    applyRuleSection(root["commands"], origin, policy.commands);
    applyRuleSection(root["edits"], origin, policy.edits);
    applyRuleSection(root["tools"], origin, policy.tools);
    applyRuleSection(root["sql"], origin, policy.sql);
    applyRuleSection(root["messages"], origin, policy.messages);
    applyContainers(root["containers"], origin, policy.containers);
    applyBrowser(root["browser"], origin, policy.browser);
    applyFiles(root["files"], origin, policy.files);
    const auto variable = [](const Secret& secret) { return secret.env; };
    overrideByName(root["secrets"].items(), readSecret, variable, policy.secrets);
    applyInspect(root["inspect"], policy.inspect);
    checkCanaries(root, policy);
    applyApprovals(root["approvals"], policy);
    if (const yaml::Node mode = root["mode"]) {
        policy.mode = static_cast<Mode>(mode.oneOf({"enforce", "audit"}));
    }
    applyThreat(root["threat"], policy.threat);
    policy.identity = policy.identity.with(trust::Requirement::read(root["identity"]));
    applyCeilings(root["ceilings"], origin, policy);
}

} // namespace nodgate::policy
