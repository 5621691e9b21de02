// Holds a skill's needs against a policy, with the code that judges a live run.

#include "core/base/text.h"
#include "core/policy/decide.h"
#include "core/skills/needs.h"

#include <algorithm>

namespace nodgate::skills {
namespace {

using Shortfalls = std::vector<Shortfall>;

/// The strictest rule wins, so a new one helps only against a default.
void weigh(Shortfalls& all, const policy::Decision& decision, const std::string& need, const char* section,
           const std::string& rule) {
    if (decision.verdict == Verdict::Allow) {
        return;
    }
    const bool unruled = decision.rule.ends_with(".default");
    all.push_back({decision.verdict, need, decision.rule,
                   decision.rule == policy::privateRule ? "List it under network.resolve."
                   : unruled ? join({"Add to ", section, ".rules: {", rule, ", verdict: allow}"}, "")
                             : "Change or remove the rule " + decision.rule + "."});
}

/// A name or path that the pattern covers, and that no narrower pattern is likely to.
std::string sampleOf(const std::string& pattern) {
    return replaced(replaced(pattern, "**", "any/any"), "*", "any");
}

Json::Array orElse(const Json& list, const Json& usual) {
    return list.items().empty() ? Json::Array{usual} : list.items();
}

void weighHost(Shortfalls& all, const Json& need, const policy::Policy& policy) {
    const std::string& pattern = need["host"].str();
    const std::string host =
        pattern == "*" ? "any.example" : replaced(replaced(pattern, "*", "any.any"), "?", "any");
    policy::Decision strictest{Verdict::Allow};
    std::string attempt;
    for (const Json& port : orElse(need["ports"], 443)) {
        for (const Json& method : orElse(need["methods"], "GET")) {
            for (const Json& path : orElse(need["paths"], "/")) {
                const auto number = static_cast<std::uint16_t>(port.integer());
                const HttpRequest request{method.str(), {number != 80, {host, number}, sampleOf(path.str())}};
                policy::Decision decision = policy::decide(policy, request);
                if (decision.verdict > strictest.verdict) {
                    strictest = std::move(decision);
                    attempt = method.str() + " " + Endpoint{pattern, number}.toString() + path.str();
                }
            }
        }
    }
    std::string rule = "host: " + need["host"].dump();
    for (const char* key : {"ports", "methods", "paths"}) {
        rule += need[key].items().empty() ? "" : join({", ", key, ": ", need[key].dump()}, "");
    }
    weigh(all, strictest, attempt, "network", rule);
}

void weighTool(Shortfalls& all, const std::string& need, const policy::Policy& policy) {
    const std::size_t slash = need.rfind('/');
    const std::string server = slash == std::string::npos ? "" : need.substr(0, slash);
    const std::string tool = need.substr(slash + 1);
    const Json call =
        Json::object({{"jsonrpc", "2.0"},
                      {"id", 1},
                      {"method", "tools/call"},
                      {"params", Json::object({{"name", sampleOf(tool)}, {"arguments", Json::object()}})}});
    weigh(all, policy::decide(policy, McpMessages{server, {call}, McpMessages::Sender::Client}),
          "the tool " + need, "tools",
          "tool: " + Json(tool).dump() + (server.empty() ? "" : ", server: " + Json(server).dump()));
}

bool isListed(const std::string& path, const std::vector<std::string>& listed, const fs::path& home) {
    const auto placed = [&home](const std::string& each) {
        return each.starts_with("~/") ? home / each.substr(2) : fs::path(each);
    };
    return std::ranges::any_of(listed,
                               [&](const std::string& each) { return isWithin(placed(path), placed(each)); });
}

} // namespace

std::string Shortfall::words() const {
    return need + ", which " + rule + (verdict == Verdict::Ask ? " asks about" : " does not allow");
}

std::vector<Shortfall> shortfalls(const Json& needs, const policy::Policy& policy, const fs::path& home) {
    Shortfalls all;
    for (const Json& host : needs["hosts"].items()) {
        weighHost(all, host, policy);
    }
    for (const Json& command : needs["commands"].items()) {
        weigh(all, policy::decide(policy, CommandLine{command.str()}), "the command " + command.dump(),
              "commands", "match: " + command.dump());
    }
    for (const Json& tool : needs["tools"].items()) {
        weighTool(all, tool.str(), policy);
    }
    for (const std::string& name : needs["secrets"].toStrings()) {
        if (std::ranges::count(policy.secrets, name, &policy::Secret::env) == 0) {
            all.push_back({Verdict::Deny, "the secret " + name, "secrets",
                           "Add to secrets: {env: " + name + ", hosts: [...]}"});
        }
    }
    for (const std::string mode : {"read", "write"}) {
        for (const Json& path : needs["files"][mode].items()) {
            if (!isListed(path.str(), policy.files.write, home) &&
                (mode == "write" || !isListed(path.str(), policy.files.read, home))) {
                all.push_back({Verdict::Deny, "to " + mode + " " + path.str(), "files." + mode,
                               "Add to files." + mode + ": " + path.dump()});
            }
        }
    }
    return all;
}

} // namespace nodgate::skills
