#include "core/base/text.h"
#include "core/model/action.h"
#include "core/policy/lists.h"
#include "core/policy/schema.h"

namespace nodgate::policy {
namespace {

/// Reads `{name: pattern}` and `{name: [pattern, ...]}`.
std::vector<NamedPatterns> readNamedPatterns(const yaml::Node& map) {
    std::vector<NamedPatterns> all;
    for (const yaml::Node& entry : map.entries()) {
        all.push_back({entry.key(),
                       entry.isList() ? requiredItems(entry, field::text) : std::vector{field::text(entry)}});
    }
    if (map && all.empty()) {
        throw map.error("the mapping is empty", "Name at least one, or leave the key out.");
    }
    std::ranges::sort(all, {}, &NamedPatterns::name);
    return all;
}

std::vector<std::string> oneOrMore(const yaml::Node& node, std::string (*read)(const yaml::Node&)) {
    return node && !node.isList() ? std::vector{read(node)} : narrowingItems(node, read);
}

std::string lowerText(const yaml::Node& node) {
    return toLower(field::text(node));
}

std::string workflowPattern(const yaml::Node& node) {
    return lowerText(node) == MessageRule::sameWorkflow ? lowerText(node) : field::text(node);
}

std::string tierWord(const yaml::Node& node) {
    const std::vector<std::string> tiers{"unverified", "verified", "certified"};
    return tiers.at(node.oneOf(tiers));
}

void refuseKeys(const yaml::Node& rule, std::initializer_list<const char*> keys, const std::string& cause) {
    for (const char* key : keys) {
        if (const yaml::Node node = rule[key]) {
            throw node.error(cause, "Remove the key, or give it a rule of its own.");
        }
    }
}

/// A key that could never match would leave a deny rule silently without effect.
void checkCombination(const yaml::Node& node, const NetworkRule& rule) {
    if (rule.protocol == Protocol::Postgres) {
        refuseKeys(node, {"methods", "paths", "query", "git", "graphql"}, "a database connection has none");
    }
    if (std::ranges::find(rule.git, "push") == rule.git.end()) {
        refuseKeys(node, {"refs"}, "it needs `git: [push]`, since a fetch asks for objects and not for refs");
    }
    if (rule.graphql.empty()) {
        refuseKeys(node, {"operations", "fields"}, "it needs `graphql` beside it");
    } else {
        refuseKeys(node, {"git"}, "no request is both git and GraphQL");
    }
}

std::string browserActionWord(const yaml::Node& node) {
    return BrowserAction::names.at(node.oneOf({BrowserAction::names.begin(), BrowserAction::names.end()}));
}

} // namespace

void readConditions(const yaml::Node& node, NetworkRule& rule) {
    node.allowKeys({"host", "ports", "protocol", "programs", "methods", "paths", "query", "git", "refs",
                    "graphql", "operations", "fields", "verdict"});
    rule.host = field::hostPattern(node["host"]);
    rule.ports = narrowingItems(node["ports"], field::port);
    if (const yaml::Node protocol = node["protocol"]) {
        rule.protocol = static_cast<Protocol>(protocol.oneOf({"http", "postgres"}));
    }
    rule.programs = narrowingItems(node["programs"], field::text);
    rule.methods = narrowingItems(node["methods"], field::method);
    rule.paths = narrowingItems(node["paths"], field::pathPattern);
    rule.query = readNamedPatterns(node["query"]);
    rule.git = narrowingItems(node["git"], field::gitOperation);
    rule.refs = narrowingItems(node["refs"], field::refPattern);
    rule.graphql = narrowingItems(node["graphql"], field::graphqlOperation);
    rule.operations = narrowingItems(node["operations"], field::graphqlName);
    rule.fields = narrowingItems(node["fields"], field::graphqlName);
    checkCombination(node, rule);
}

void readConditions(const yaml::Node& node, CommandRule& rule) {
    node.allowKeys({"match", "unless", "verdict"});
    rule.unlessIsolated = node["unless"] && node["unless"].oneOf({"isolated"}) == 0;
    rule.match = field::text(node["match"]);
}

void readConditions(const yaml::Node& node, EditRule& rule) {
    node.allowKeys({"paths", "verdict"});
    rule.paths = requiredItems(node["paths"], field::editPattern);
}

void readConditions(const yaml::Node& node, ToolRule& rule) {
    node.allowKeys({"server", "tool", "arguments", "verdict"});
    rule.server = node["server"] ? field::text(node["server"]) : "";
    rule.arguments = readNamedPatterns(node["arguments"]);
    const bool anyTool = !node["tool"] && (node["server"] || node["arguments"]);
    rule.tool = anyTool ? "*" : field::text(node["tool"]);
}

void readConditions(const yaml::Node& node, SqlRule& rule) {
    node.allowKeys({"statements", "verdict"});
    rule.statements = requiredItems(node["statements"], field::sqlStatement);
}

void readConditions(const yaml::Node& node, MessageRule& rule) {
    node.allowKeys({"direction", "peer", "identity", "workflow", "tier", "verdict"});
    if (const yaml::Node direction = node["direction"]) {
        rule.received = direction.oneOf({"send", "receive"}) == 1;
    }
    rule.peers = oneOrMore(node["peer"], field::text);
    rule.identities = oneOrMore(node["identity"], lowerText);
    rule.workflows = oneOrMore(node["workflow"], workflowPattern);
    rule.tiers = oneOrMore(node["tier"], tierWord);
}

void readConditions(const yaml::Node& node, ContainerRule& rule) {
    node.allowKeys({"container", "match", "exact", "verdict"});
    rule.containers = oneOrMore(node["container"], field::containerPattern);
    rule.match = field::text(node["match"]);
    rule.exact = node["exact"] && node["exact"].boolean();
    if (rule.match.find_first_not_of("*/ '\"") == std::string::npos &&
        field::verdict(node["verdict"]) == Verdict::Allow) {
        throw node["match"].error("only listed commands may run unasked in a container", "Name the program.");
    }
    if (rule.exact && field::verdict(node["verdict"]) != Verdict::Allow) {
        throw node["exact"].error("one more word would get a command past this rule",
                                  "Use it only in a rule that allows.");
    }
}

void readConditions(const yaml::Node& node, BrowserRule& rule) {
    node.allowKeys({"host", "actions", "verdict"});
    rule.host = field::hostPattern(node["host"]);
    rule.actions = oneOrMore(node["actions"], browserActionWord);
}

} // namespace nodgate::policy
