#include "core/base/text.h"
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

std::string written(std::uint16_t port) {
    return std::to_string(port);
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
           flowEntry("methods", rule.methods) + flowEntry("paths", rule.paths);
}

std::string conditions(const CommandRule& rule) {
    return "match: " + written(rule.match);
}

std::string conditions(const ToolRule& rule) {
    return "tool: " + written(rule.tool);
}

std::string conditions(const SqlRule& rule) {
    return "statements: " + written(rule.statements);
}

std::string ruleLines(const auto& section) {
    std::string rules;
    for (const auto& rule : section.rules) {
        rules += "    - {" + conditions(rule) + flowEntry("verdict", rule.verdict) + "}\n";
    }
    return lineEntry("default", section.fallback) + blockEntry("  rules", rules);
}

std::string networkLines(const Network& network) {
    std::string routes;
    for (const Route& route : network.resolve) {
        routes += "    " + written(route.from.toString()) + ": " + written(route.to.toString()) + "\n";
    }
    return ruleLines(network) + blockEntry("  resolve", routes) + lineEntry("trust", network.trust);
}

std::string fileLines(const Files& files) {
    return lineEntry("read", files.read) + lineEntry("write", files.write) + lineEntry("hide", files.hide);
}

std::string secretLines(const std::vector<Secret>& secrets) {
    std::string lines;
    for (const Secret& secret : secrets) {
        lines += "  - {env: " + written(secret.env) + flowEntry("hosts", secret.hosts) +
                 (secret.optional ? ", optional: true}\n" : "}\n");
    }
    return lines;
}

} // namespace

std::string canonicalText(const Policy& policy) {
    std::string out = "version: 1\n";
    out += blockEntry("network", networkLines(policy.network));
    out += blockEntry("commands", ruleLines(policy.commands));
    out += blockEntry("tools", ruleLines(policy.tools));
    out += blockEntry("sql", ruleLines(policy.sql));
    out += blockEntry("files", fileLines(policy.files));
    out += blockEntry("secrets", secretLines(policy.secrets));
    out += blockEntry("inspect", lineEntry("secrets", policy.inspect.secrets) +
                                     lineEntry("injection", policy.inspect.injection));
    return out + "approvals:\n  timeout: " + std::to_string(policy.approvalTimeoutSeconds) + "\n";
}

} // namespace nodgate::policy
