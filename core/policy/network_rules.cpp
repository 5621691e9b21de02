#include "core/operations/form.h"
#include "core/policy/destination.h"
#include "core/policy/matching.h"
#include "core/policy/operation_rules.h"
#include "core/policy/path_readings.h"
#include "core/policy/programs.h"

namespace nodgate::policy {
namespace {

constexpr std::uint16_t postgresPort = 5432;

bool coversEndpoint(const NetworkRule& rule, const Endpoint& endpoint) {
    if (!hostMatches(rule.host, endpoint.host)) {
        return false;
    }
    if (!rule.ports.empty()) {
        return contains(rule.ports, endpoint.port);
    }
    if (rule.protocol == Protocol::Postgres) {
        return endpoint.port == postgresPort;
    }
    return rule.verdict != Verdict::Allow || endpoint.port == 80 || endpoint.port == 443;
}

bool coversProgram(const NetworkRule& rule, const std::string& program) {
    if (rule.programs.empty() || program.empty()) {
        return true;
    }
    if (program == unknownProgram) {
        return rule.verdict != Verdict::Allow;
    }
    return std::ranges::any_of(split(program, programSeparator), [&rule](const std::string& name) {
        const fs::path path = fs::path(name).lexically_normal();
        return !name.empty() && std::ranges::any_of(rule.programs, [&path](const std::string& pattern) {
            return globMatches(pattern,
                               (pattern.find('/') == std::string::npos ? path.filename() : path).string());
        });
    });
}

bool coversMethod(const NetworkRule& rule, std::string_view method) {
    return rule.methods.empty() || std::ranges::any_of(rule.methods, [method](const std::string& listed) {
               return equalsIgnoringCase(listed, method);
           });
}

/// Servers differ in which of a repeated parameter they take, so an allow needs every value.
bool coversParameter(const NamedPatterns& wanted, std::string_view query, Verdict verdict) {
    bool some = false;
    bool all = true;
    for (const char* separators : {"&", "&;"}) {
        bool present = false;
        for (const auto& [name, value] : operations::readForm(query, separators)) {
            if (equalsIgnoringCase(name.substr(0, name.find('[')), wanted.name) || name == wanted.name) {
                const bool matches = nameMatches(wanted.patterns, value, verdict);
                present = present || name == wanted.name;
                some = some || matches;
                all = all && matches;
            }
        }
        all = all && present;
    }
    return verdict == Verdict::Allow ? all : some;
}

RuleList rulesForRequest(const Network& network, const HttpRequest& request) {
    std::optional<PathReadings> readings; // Worked out only where a rule looks at the path.
    RuleList rules;
    for (const NetworkRule& rule : network.rules) {
        if (rule.protocol != Protocol::Http || !coversEndpoint(rule, request.url.endpoint) ||
            !coversMethod(rule, request.method) || !coversProgram(rule, request.program)) {
            continue;
        }
        if (!rule.paths.empty()) {
            const PathReadings& path = readings ? *readings : readings.emplace(request.url.path());
            if (!(rule.verdict == Verdict::Allow ? path.allMatch(rule.paths) : path.anyMatches(rule.paths))) {
                continue;
            }
        }
        if (std::ranges::all_of(rule.query, [&](const NamedPatterns& wanted) {
                return coversParameter(wanted, operations::queryOf(request.url), rule.verdict);
            })) {
            rules.push_back(&rule);
        }
    }
    return rules;
}

Decision privateRefusal(const Endpoint& endpoint, Destination destination) {
    return {
        Verdict::Deny, std::string(privateRule),
        endpoint.toString() + " is a private destination that the policy does not list for this request. " +
            "The user can list it under network.resolve" +
            (destination == Destination::Private ? ", or in a rule with that exact host and port." : ".")};
}

/// The verdict of the `rules` that match, unless the destination is private and not listed.
NetworkDecision ruleOn(const Network& network, const RuleList& rules, const Endpoint& endpoint,
                       const std::string& subject) {
    const NetworkRule* strictest = nullptr;
    bool named = false;
    bool namedExactly = false;
    for (const NetworkRule* rule : rules) {
        keepStrictest(strictest, *rule);
        named = named || (rule->verdict != Verdict::Deny && rule->host != "*");
        namedExactly = namedExactly || (rule->verdict != Verdict::Deny && rule->host == endpoint.host);
    }
    Decision decision =
        ruling(strictest, "network", network.fallback, subject + " to " + endpoint.toString());
    if (const auto route = std::ranges::find(network.resolve, endpoint, &Route::from);
        route != network.resolve.end()) {
        decision.route = route->to;
    }
    // Whoever controls an ordinary name's DNS could point it inward, so a rule alone never lists one.
    const Destination destination = classify(endpoint.host);
    decision.privateListed = decision.route || (destination == Destination::Private && namedExactly);
    const bool ordinary =
        destination == Destination::Ordinary || (destination == Destination::Inward && namedExactly);
    if (!ordinary && !decision.privateListed) {
        return {privateRefusal(endpoint, destination)};
    }
    return {std::move(decision), named};
}

/// A plain rule that restricts a host restricts its database too.
bool coversDatabases(const NetworkRule& rule) {
    return rule.protocol == Protocol::Postgres ||
           (rule.verdict != Verdict::Allow && rule.methods.empty() && rule.paths.empty() &&
            rule.query.empty() && rule.git.empty() && rule.graphql.empty());
}

} // namespace

NetworkDecision applyNetworkRules(const Network& network, const HttpRequest& request, Body& body) {
    std::optional<NetworkDecision> strictest;
    for (const RuleList& rules : rulesForEachPart(rulesForRequest(network, request), request, body)) {
        NetworkDecision part =
            ruleOn(network, rules, request.url.endpoint, "this " + elided(request.method, 32));
        if (!strictest || part.decision.verdict > strictest->decision.verdict ||
            part.decision.rule == privateRule) {
            strictest = std::move(part);
        }
    }
    return std::move(strictest).value_or(NetworkDecision{});
}

Decision applyDatabaseRules(const Network& network, const DatabaseConnection& connection) {
    RuleList rules;
    for (const NetworkRule& rule : network.rules) {
        if (coversDatabases(rule) && coversEndpoint(rule, connection.endpoint) &&
            coversProgram(rule, connection.program)) {
            rules.push_back(&rule);
        }
    }
    Decision decision = ruleOn(network, rules, connection.endpoint, "this database connection").decision;
    const bool marked = std::ranges::count(rules, Protocol::Postgres, &NetworkRule::protocol) > 0;
    if (!marked && decision.verdict != Verdict::Deny) {
        decision.verdict = Verdict::Deny;
        decision.rule = "network.protocol";
        decision.reason = "No rule with `protocol: postgres` covers " + connection.endpoint.toString() +
                          ". Ask the user to add one.";
    }
    return decision;
}

bool hostMatches(std::string_view pattern, std::string_view host) {
    // Every request meets every rule, and most rules name one host.
    if (!pattern.starts_with('*') && !pattern.starts_with('?')) {
        return pattern == host;
    }
    if (pattern.starts_with("?.")) {
        const std::size_t dot = host.find('.');
        return dot != std::string_view::npos && host.substr(dot) == pattern.substr(1);
    }
    if (pattern.starts_with("*.")) {
        return host.size() >= pattern.size() && host.ends_with(pattern.substr(1));
    }
    return pattern == "*" || pattern == host;
}

bool anyHostMatches(const std::vector<std::string>& patterns, std::string_view host) {
    return std::ranges::any_of(patterns, [host](const auto& pattern) { return hostMatches(pattern, host); });
}

bool isProvider(const Network& network, std::string_view host) {
    return host == "api.anthropic.com" || host == "api.openai.com" ||
           host == "generativelanguage.googleapis.com" || anyHostMatches(network.providers, host);
}

bool isDatabase(const Network& network, const Endpoint& endpoint) {
    return std::ranges::any_of(network.rules, [&endpoint](const NetworkRule& rule) {
        return rule.protocol == Protocol::Postgres && coversEndpoint(rule, endpoint);
    });
}

} // namespace nodgate::policy
