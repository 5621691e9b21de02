#include "core/drafting/openshell_file.h"

#include "core/base/text.h"
#include "core/yaml/yaml.h"

#include <algorithm>

namespace nodgate::drafting::openshell {
namespace {

using yaml::Node;

/// Each is compared with every other.
constexpr std::size_t mostClauses = 2000;

std::string optionalText(const Node& node) {
    return node ? node.string() : std::string();
}

Texts readMatcher(const Node& node) {
    if (!node.isMap()) {
        return {node.string()};
    }
    node.allowKeys({"any", "glob"});
    Texts patterns = node["glob"] ? Texts{node["glob"].string()} : node["any"].strings();
    if (patterns.empty()) {
        throw node.error("the matcher has no pattern", "Write a pattern, or {any: [a, b]}.");
    }
    return patterns;
}

Clause readClause(const Node& node) {
    node.allowKeys({"method", "path", "command", "query", "operation_type", "operation_name", "fields",
                    "tool", "params"});
    Clause clause{.place = node.path(),
                  .method = optionalText(node["method"]),
                  .path = optionalText(node["path"]),
                  .command = toLower(optionalText(node["command"])),
                  .operationName = optionalText(node["operation_name"]),
                  .fields = node["fields"].strings()};
    if (const Node type = node["operation_type"]) {
        const Texts types{"query", "mutation", "subscription", "*"};
        clause.operationType = types.at(type.oneOf(types));
    }
    for (const Node& entry : node["query"].entries()) {
        clause.query.push_back({entry.key(), readMatcher(entry)});
    }
    std::ranges::sort(clause.query, {}, &policy::NamedPatterns::name);
    node["params"].allowKeys({"name"});
    if (const Node tool = node["tool"] ? node["tool"] : node["params"]["name"]) {
        clause.tools = readMatcher(tool);
    }
    return clause;
}

std::vector<Clause> presetClauses(const Node& access, Speech speech) {
    const std::size_t level = access.oneOf({"read-only", "read-write", "full"});
    if (speech == Speech::Mcp || speech == Speech::JsonRpc) {
        throw access.error("this protocol takes no preset", "List what is allowed under `rules`.");
    }
    const auto each = [&](std::string Clause::*member, const char* reading, const char* writing) {
        std::vector<Clause> clauses;
        for (const std::string& word : split(std::array{reading, writing, "*"}.at(level), ' ')) {
            clauses.push_back({.place = access.path(), .path = "**"});
            clauses.back().*member = word;
        }
        return clauses;
    };
    switch (speech) {
    case Speech::Graphql:
        return each(&Clause::operationType, "query", "query mutation");
    case Speech::WebSocket:
        return each(&Clause::method, "GET", "GET WEBSOCKET_TEXT");
    case Speech::Sql:
        return each(&Clause::command, "select", "select insert update");
    default:
        return each(&Clause::method, "GET OPTIONS", "GET OPTIONS POST PUT PATCH");
    }
}

void readClauses(const Node& node, Target& target) {
    if (node["access"] && node["rules"]) {
        throw node["rules"].error("`access` and `rules` exclude each other", "Keep one of them.");
    }
    if (node["access"]) {
        target.allows = presetClauses(node["access"], target.speech);
    }
    for (const Node& rule : node["rules"].items()) {
        rule.allowKeys({"allow"});
        if (!rule["allow"]) {
            throw rule.error("`allow` is missing", "Write the rule as {allow: {method: GET, path: /x}}.");
        }
        target.allows.push_back(readClause(rule["allow"]));
    }
    for (const Node& rule : node["deny_rules"].items()) {
        target.denies.push_back(readClause(rule));
    }
    if (target.isInspected() && target.allows.empty() && !target.allMcpMethods) {
        throw node["protocol"].error("it needs `access` or `rules` beside it", "Add one of them.");
    }
    if (!target.isInspected() && (node["access"] || node["rules"])) {
        target.speech = Speech::Rest; // Its author meant them to hold.
    }
}

std::vector<std::uint16_t> readPorts(const Node& node) {
    std::vector<Node> listed = node["ports"].items();
    if (listed.empty()) {
        listed.push_back(node["port"]);
    }
    std::vector<std::uint16_t> ports;
    for (const Node& port : listed) {
        const auto number = static_cast<std::uint16_t>(port.integer(1, 65535));
        if (std::ranges::count(ports, number) == 0) {
            ports.push_back(number);
        }
    }
    return ports;
}

void noteOptions(const Node& node, Texts& notes) {
    const auto note = [&notes](const Node& option, const char* text) {
        if (option && (option.isMap() || !equalsIgnoringCase(option.string(), "false"))) {
            notes.push_back(option.path() + ": " + text);
        }
    };
    for (const char* key : {"credential_binding", "credential_signing", "websocket_credential_rewrite",
                            "request_body_credential_rewrite", "allow_uninspected_credentials"}) {
        note(node[key], "not carried over. List the credentials that this host needs under `secrets`.");
    }
    for (const Node& size : {node["graphql_max_body_bytes"], node["mcp"]["max_body_bytes"],
                             node["json_rpc"]["max_body_bytes"]}) {
        note(size, "not carried over. nodgate's own limits on inspection apply.");
    }
    note(node["graphql_persisted_queries"], "left denied. A persisted query matches no allow rule.");
    if (node["tls"] && node["tls"].oneOf({"skip", "terminate", "passthrough"}) == 0) {
        note(node["tls"], "narrowed. nodgate inspects all TLS, so a client that pins or presents a "
                          "certificate fails.");
    }
}

Target readTarget(const Node& node) {
    node.allowKeys(split("host path port ports protocol tls enforcement access rules allowed_ips deny_rules "
                         "allow_encoded_slash websocket_credential_rewrite request_body_credential_rewrite "
                         "allow_uninspected_credentials persisted_queries graphql_persisted_queries "
                         "graphql_max_body_bytes credential_signing signing_service signing_region "
                         "credential_binding json_rpc mcp",
                         ' '));
    Target target{.place = node.path(), .ports = readPorts(node), .path = optionalText(node["path"])};
    target.allowedIps = node["allowed_ips"].strings();
    target.host = toLower(target.allowedIps.empty() ? node["host"].string() : optionalText(node["host"]));
    if (const Node protocol = node["protocol"]; !optionalText(protocol).empty()) {
        target.speech = static_cast<Speech>(
            1 + protocol.oneOf({"tcp", "rest", "websocket", "graphql", "sql", "mcp", "json-rpc"}));
    }
    target.enforced = node["enforcement"] && node["enforcement"].oneOf({"enforce", "audit"}) == 0;
    node["mcp"].allowKeys({"max_body_bytes", "strict_tool_names", "allow_all_known_mcp_methods"});
    const Node allMethods = node["mcp"]["allow_all_known_mcp_methods"];
    target.allMcpMethods = target.speech == Speech::Mcp && allMethods && allMethods.boolean();
    readClauses(node, target);
    return target;
}

void readNetwork(const Node& policies, File& file) {
    std::size_t clauses = 0;
    for (const Node& entry : policies.entries()) {
        entry.allowKeys({"name", "endpoints", "binaries"});
        Texts binaries;
        for (const Node& binary : entry["binaries"].items()) {
            binary.allowKeys({"path", "harness"});
            binaries.push_back(binary["path"].string());
        }
        for (const Node& endpoint : entry["endpoints"].items()) {
            Target& target = file.targets.emplace_back(readTarget(endpoint));
            target.binaries = binaries;
            noteOptions(endpoint, file.notes);
            clauses += 1 + target.allows.size() + target.denies.size();
            if (clauses > mostClauses) {
                throw endpoint.error("more than " + std::to_string(mostClauses) + " endpoints and rules",
                                     "Split the file.");
            }
        }
    }
}

Middleware readMiddleware(const Node& node) {
    node.allowKeys({"name", "middleware", "order", "config", "on_error", "endpoints"});
    const Node hosts = node["endpoints"];
    hosts.allowKeys({"include", "exclude"});
    if (hosts["include"].items().empty()) {
        throw hosts["include"].error("no host is named", "List the hosts that the middleware applies to.");
    }
    return {node.path(), hosts["include"].strings(), hosts["exclude"].strings()};
}

Texts readPaths(const Node& list) {
    for (const Node& path : list.items()) {
        if (!path.string().starts_with('/') || (path.string() + "/").find("/../") != std::string::npos) {
            throw path.error(yaml::cited(path.string()) + " is not a plain absolute path",
                             "Begin it with /, and use no \"..\".");
        }
    }
    return list.strings();
}

} // namespace

File read(std::string_view text, const std::string& name) {
    const Node root = Node::parse(text, name);
    root.allowKeys(
        {"version", "filesystem_policy", "landlock", "process", "network_policies", "network_middlewares"});
    root["version"].integer(1, 1);
    const Node files = root["filesystem_policy"];
    files.allowKeys({"include_workdir", "read_only", "read_write"});
    File file{.readOnly = readPaths(files["read_only"]), .readWrite = readPaths(files["read_write"])};
    file.workdir = files["include_workdir"] ? files["include_workdir"].boolean() : !files;

    root["landlock"].allowKeys({"compatibility"});
    if (const Node mode = root["landlock"]["compatibility"]) {
        mode.oneOf({"best_effort", "hard_requirement"});
        file.notes.emplace_back(
            "landlock: not carried over. The runtime confines files, and `nodgate doctor` "
            "says what this machine enforces.");
    }
    root["process"].allowKeys({"run_as_user", "run_as_group"});
    if (!root["process"].entries().empty()) {
        file.notes.emplace_back("process: not carried over. A sandbox runs the agent with no privileges.");
    }
    readNetwork(root["network_policies"], file);
    for (const Node& entry : root["network_middlewares"].entries()) {
        file.middlewares.push_back(readMiddleware(entry));
    }
    return file;
}

} // namespace nodgate::drafting::openshell
