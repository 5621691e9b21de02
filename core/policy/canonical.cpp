#include "core/base/text.h"
#include "core/model/action.h"
#include "core/policy/schema.h"

// Receipts name a policy by the digest of this text, so it is written here, not by a library whose
// layout may change between releases.
namespace nodgate::policy {
namespace {

/// A JSON string is a YAML string too, and no reader takes it for a number, a boolean or null.
std::string written(const std::string& text) {
    std::string out;
    appendJsonString(out, text);
    return out;
}

std::string written(std::int64_t number) {
    return std::to_string(number);
}

std::string written(Verdict verdict) {
    return std::string(verdictName(verdict));
}

std::string written(InspectMode mode) {
    return written(inspectModeNames().at(static_cast<std::size_t>(mode)));
}

template <typename Item>
std::string written(const std::vector<Item>& items) {
    std::string out;
    for (const Item& item : items) {
        out += out.empty() ? "[" : ", ";
        out += written(item);
    }
    return out.empty() ? out : out + "]";
}

std::string written(const std::vector<NamedPatterns>& all) {
    std::string out;
    for (const NamedPatterns& named : all) {
        out += (out.empty() ? "{" : ", ") + written(named.name) + ": " + written(named.patterns);
    }
    return out.empty() ? out : out + "}";
}

template <typename Item>
std::string written(const std::optional<Item>& item) {
    return item ? written(*item) : "";
}

// Each of these three leaves out a key whose value is empty.
std::string flowEntry(const char* key, const auto& value) {
    const std::string text = written(value);
    return text.empty() ? text : join({", ", key, ": ", text}, "");
}

std::string lineEntry(const char* key, const auto& value) {
    const std::string text = written(value);
    return text.empty() ? text : join({"  ", key, ": ", text, "\n"}, "");
}

std::string blockEntry(const char* heading, const std::string& lines) {
    return lines.empty() ? lines : join({heading, ":\n", lines}, "");
}

std::string conditions(const NetworkRule& rule) {
    return "host: " + written(rule.host) + flowEntry("ports", rule.ports) +
           (rule.protocol == Protocol::Postgres ? ", protocol: postgres" : "") +
           flowEntry("programs", rule.programs) + flowEntry("methods", rule.methods) +
           flowEntry("paths", rule.paths) + flowEntry("query", rule.query) + flowEntry("git", rule.git) +
           flowEntry("refs", rule.refs) + flowEntry("graphql", rule.graphql) +
           flowEntry("operations", rule.operations) + flowEntry("fields", rule.fields);
}

std::string conditions(const CommandRule& rule) {
    return "match: " + written(rule.match) + (rule.unlessIsolated ? ", unless: isolated" : "");
}

std::string conditions(const EditRule& rule) {
    return "paths: " + written(rule.paths);
}

std::string conditions(const ToolRule& rule) {
    return (rule.server.empty() ? "" : "server: " + written(rule.server) + ", ") +
           "tool: " + written(rule.tool) + flowEntry("arguments", rule.arguments);
}

std::string conditions(const SqlRule& rule) {
    return "statements: " + written(rule.statements);
}

std::string conditions(const MessageRule& rule) {
    const char* const direction =
        rule.received.value_or(false) ? ", direction: receive" : ", direction: send";
    return "peer: " + written(rule.peers.empty() ? std::vector<std::string>{"*"} : rule.peers) +
           (rule.received.has_value() ? direction : "") + flowEntry("identity", rule.identities) +
           flowEntry("workflow", rule.workflows) + flowEntry("tier", rule.tiers);
}

std::string conditions(const ContainerRule& rule) {
    return "match: " + written(rule.match) + (rule.exact ? ", exact: true" : "") +
           flowEntry("container", rule.containers);
}

std::string conditions(const BrowserRule& rule) {
    return "host: " + written(rule.host) + flowEntry("actions", rule.actions);
}

std::string ruleList(const auto& section) {
    std::string rules;
    for (const auto& rule : section.rules) {
        rules += "    - {" + conditions(rule) + flowEntry("verdict", rule.verdict) + "}\n";
    }
    return blockEntry("  rules", rules);
}

std::string ruleLines(const auto& section) {
    return lineEntry("default", section.fallback) + ruleList(section);
}

std::string limitLines(const std::vector<Limit>& limits) {
    std::string lines;
    for (const Limit& limit : limits) {
        lines += "    - {host: " + written(limit.host) + (limit.perRun ? ", per: run" : "") +
                 flowEntry("requests_per_minute", limit.requestsPerMinute) +
                 flowEntry("bytes_sent", limit.bytesSent) + flowEntry("bytes_received", limit.bytesReceived) +
                 "}\n";
    }
    return lines;
}

std::string networkLines(const Network& network) {
    std::string routes;
    for (const Route& route : network.resolve) {
        routes += "    " + written(route.from.toString()) + ": " + written(route.to.toString()) + "\n";
    }
    const std::optional<Endpoint>& proxy = network.upstreamProxy;
    return ruleLines(network) + blockEntry("  resolve", routes) + lineEntry("trust", network.trust) +
           blockEntry("  limits", limitLines(network.limits)) + lineEntry("providers", network.providers) +
           (proxy ? lineEntry("upstream_proxy", "http://" + proxy->toString()) : "") +
           lineEntry("no_proxy", network.noProxy);
}

std::string containerLines(const Containers& containers) {
    return lineEntry("names", containers.names) + lineEntry("hide", containers.hide) + ruleLines(containers) +
           lineEntry("blocked_paths", containers.blockedPaths);
}

std::string browserLines(const Browser& browser) {
    std::string lines;
    for (std::size_t index = 0; index < BrowserAction::names.size(); ++index) {
        lines += lineEntry(BrowserAction::names.at(index), browser.verdicts.at(index));
    }
    return lines + ruleList(browser);
}

std::string fileLines(const Files& files) {
    return lineEntry("read", files.read) + lineEntry("write", files.write) + lineEntry("hide", files.hide);
}

std::string secretLines(const std::vector<Secret>& secrets) {
    std::string lines;
    for (const Secret& secret : secrets) {
        lines += "  - {env: " + written(secret.env) + flowEntry("hosts", secret.hosts) +
                 flowEntry("headers", secret.headers) + (secret.optional ? ", optional: true}\n" : "}\n");
    }
    return lines;
}

std::string inspectLines(const Inspect& inspect) {
    std::string exempt;
    for (const Exemption& exemption : inspect.exempt) {
        exempt +=
            "    - {hosts: " + written(exemption.hosts) + flowEntry("findings", exemption.findings) + "}\n";
    }
    return lineEntry("secrets", inspect.secrets) + lineEntry("injection", inspect.injection) +
           lineEntry("entropy", inspect.entropy) + lineEntry("tools", inspect.tools) +
           blockEntry("  exempt", exempt) + lineEntry("canaries", inspect.canaries);
}

std::string threatLines(const Threat& threat) {
    const auto score = [](std::optional<int> value) { return value ? written(*value) : "\"off\""; };
    return threat == Threat{}
               ? ""
               : "  narrow: " + score(threat.narrow) + "\n  pause: " + score(threat.pause) + "\n";
}

std::string identityLines(const trust::Requirement& least) {
    return least == trust::Requirement{}
               ? ""
               : "  tier: " + std::string(tierName(least.tier)) + "\n  score: " + written(least.score) + "\n";
}

} // namespace

std::string canonicalText(const Policy& policy) {
    std::string out = "version: 1\n";
    out += policy.mode == Mode::Audit ? "mode: audit\n" : "";
    out += blockEntry("network", networkLines(policy.network));
    out += blockEntry("commands", ruleLines(policy.commands));
    out += blockEntry("edits", ruleLines(policy.edits));
    out += blockEntry("tools", ruleLines(policy.tools));
    out += blockEntry("sql", ruleLines(policy.sql));
    out += blockEntry("messages", ruleLines(policy.messages));
    out += blockEntry("containers", containerLines(policy.containers));
    out += blockEntry("browser", browserLines(policy.browser));
    out += blockEntry("files", fileLines(policy.files));
    out += blockEntry("secrets", secretLines(policy.secrets));
    out += blockEntry("inspect", inspectLines(policy.inspect));
    out += blockEntry("threat", threatLines(policy.threat));
    out += blockEntry("identity", identityLines(policy.identity));
    out += "approvals:\n  timeout: " + std::to_string(policy.approvalTimeoutSeconds) + "\n";
    return out + blockEntry("ceilings", ceilingLines(policy.ceilings));
}

} // namespace nodgate::policy
