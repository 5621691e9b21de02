#include "core/policy/decide.h"

#include "core/base/text.h"
#include "core/policy/path_readings.h"

#include <algorithm>

namespace nodgate::policy {
namespace {

enum class Destination {
    Ordinary,
    Private, ///< A private address or a name for loopback. A rule for exactly this host lists it.
    Metadata ///< A cloud's name for its credential service. Only `resolve` lists it.
};

Destination classify(std::string_view host) {
    static constexpr auto loopbackNames = std::to_array<std::string_view>(
        {"localhost", "localhost.localdomain", "ip6-localhost", "ip6-loopback"});
    static constexpr auto metadataNames = std::to_array<std::string_view>(
        {"metadata", "metadata.google.internal", "metadata.goog", "metadata.azure.internal", "instance-data",
         "instance-data.ec2.internal", "metadata.tencentyun.com", "metadata.platformequinix.com"});
    if (const auto address = IpAddress::parse(host)) {
        return address->isPrivate() ? Destination::Private : Destination::Ordinary;
    }
    if (host.ends_with(".localhost") || std::ranges::find(loopbackNames, host) != loopbackNames.end()) {
        return Destination::Private;
    }
    const bool metadata = std::ranges::find(metadataNames, host) != metadataNames.end();
    return metadata ? Destination::Metadata : Destination::Ordinary;
}

bool coversPort(const NetworkRule& rule, std::uint16_t port) {
    if (rule.ports.empty()) {
        return rule.verdict != Verdict::Allow || port == 80 || port == 443;
    }
    return std::ranges::find(rule.ports, port) != rule.ports.end();
}

bool coversMethod(const NetworkRule& rule, std::string_view method) {
    return rule.methods.empty() || std::ranges::any_of(rule.methods, [method](const std::string& listed) {
               return equalsIgnoringCase(listed, method);
           });
}

struct Matches {
    const NetworkRule* strictest = nullptr;
    bool hostListed = false; ///< An allow or ask rule names the host itself, with no wildcard.
};

Matches matchRules(const Network& network, const HttpRequest& request) {
    const Endpoint& endpoint = request.url.endpoint;
    std::optional<PathReadings> readings; // Worked out only where a rule looks at the path.
    Matches matches;
    for (const NetworkRule& rule : network.rules) {
        if (!hostMatches(rule.host, endpoint.host) || !coversPort(rule, endpoint.port) ||
            !coversMethod(rule, request.method)) {
            continue;
        }
        if (!rule.paths.empty()) {
            const PathReadings& path = readings ? *readings : readings.emplace(request.url.path());
            if (!(rule.verdict == Verdict::Allow ? path.allMatch(rule.paths) : path.anyMatches(rule.paths))) {
                continue;
            }
        }
        if (matches.strictest == nullptr || rule.verdict > matches.strictest->verdict) {
            matches.strictest = &rule;
        }
        if (rule.verdict != Verdict::Deny && rule.host == endpoint.host) {
            matches.hostListed = true;
        }
    }
    return matches;
}

std::string explain(Verdict verdict, bool byRule, const HttpRequest& request) {
    if (verdict == Verdict::Allow) {
        return byRule ? "A rule allows it." : "The policy allows what no rule covers.";
    }
    return (byRule ? "A rule covers this " : "No rule covers this ") + elided(request.method, 32) + " to " +
           request.url.endpoint.toString() +
           (verdict == Verdict::Ask
                ? ", so it needs the user's approval."
                : ", so it is denied. Do without it, or ask the user to change the policy.");
}

Decision privateRefusal(const Endpoint& endpoint, Destination destination) {
    return {
        Verdict::Deny, "network.private",
        endpoint.toString() + " is a private destination that the policy does not list for this request. " +
            "The user can list it under network.resolve" +
            (destination == Destination::Private ? ", or in a rule with that exact host and port." : ".")};
}

Decision decideOn(const Policy& policy, const HttpRequest& request) {
    const Network& network = policy.network;
    const Endpoint& endpoint = request.url.endpoint;
    const Matches matches = matchRules(network, request);
    const Destination destination = classify(endpoint.host);

    Decision decision;
    if (const auto route = std::ranges::find(network.resolve, endpoint, &Route::from);
        route != network.resolve.end()) {
        decision.route = route->to;
    }
    // Whoever controls an ordinary name's DNS could point it inward, so a rule alone never lists one.
    decision.privateListed = decision.route || (destination == Destination::Private && matches.hostListed);
    if (destination != Destination::Ordinary && !decision.privateListed) {
        return privateRefusal(endpoint, destination);
    }
    const bool byRule = matches.strictest != nullptr;
    decision.verdict = byRule ? matches.strictest->verdict : network.fallback;
    decision.rule = byRule ? std::string_view(matches.strictest->id) : "network.default";
    decision.reason = explain(decision.verdict, byRule, request);
    return decision;
}

Decision decideOn(const Policy& /*policy*/, const Unparsed& action) {
    return {Verdict::Ask, "unparsed",
            "The action was not understood, so it needs the user's approval: " + action.reason};
}

} // namespace

Decision decide(const Policy& policy, const Action& action) {
    return std::visit([&policy](const auto& attempt) { return decideOn(policy, attempt); }, action);
}

bool hostMatches(std::string_view pattern, std::string_view host) {
    if (pattern.starts_with("*.")) {
        return host.size() >= pattern.size() && host.ends_with(pattern.substr(1));
    }
    return pattern == "*" || pattern == host;
}

} // namespace nodgate::policy
