#include "core/drafting/openshell_reach.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/drafting/openshell_patterns.h"
#include "core/policy/destination.h"
#include "core/policy/matching.h"

namespace nodgate::drafting::openshell {
namespace {

/// OpenShell refuses those of etcd and Kubernetes, whatever a policy says.
const std::vector<std::uint16_t> controlPlanePorts{2379, 2380, 6443, 10250, 10255};

bool inRange(const IpAddress& address, const std::string& range) {
    const Texts parts = split(range, '/');
    const auto base = parts.empty() ? std::nullopt : IpAddress::parse(parts.front());
    const std::int64_t offset = range.find(':') == std::string::npos ? 96 : 0;
    const auto length = parts.size() == 2 ? parseInteger(parts.back()) : 128 - offset;
    if (!base || !length || *length < 0 || *length > 128 - offset) {
        return false;
    }
    for (std::size_t bit = 0; std::cmp_less(bit, offset + *length); ++bit) {
        if (((address.bytes.at(bit / 8) ^ base->bytes.at(bit / 8)) & (0x80 >> bit % 8)) != 0) {
            return false;
        }
    }
    return true;
}

bool inAnyRange(const std::optional<IpAddress>& address, const Texts& ranges) {
    return address && std::ranges::any_of(ranges, [&](auto& range) { return inRange(*address, range); });
}

/// Why no rule of ours may name the endpoint's host; empty where one may.
std::string hostObstacle(const Target& target, const std::string& host) {
    const auto address = IpAddress::parse(host);
    if (!target.allowedIps.empty() && !inAnyRange(address, target.allowedIps)) {
        return "nodgate cannot hold a name to allowed_ips. Add a rule, and its address under network.resolve";
    }
    if (host == "*" || (host.starts_with("*.") && std::ranges::count(host, '.') < 2)) {
        return "OpenShell refuses so wide a wildcard";
    }
    if (host.starts_with('*') && target.host != "*" + host && target.host != host) {
        return "this wildcard stands within a label, and nodgate's \"" + host +
               "\" would match more. Add the hosts by name";
    }
    const policy::Destination destination = policy::classify(host);
    const bool special =
        destination == policy::Destination::Private || destination == policy::Destination::Metadata;
    if (special && !inAnyRange(address, {"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"})) {
        return "of private destinations, only addresses of RFC 1918 are carried over";
    }
    return {};
}

bool passesThrough(const Middleware& middleware, const std::string& host) {
    const bool wildcard = host.starts_with('*');
    const auto matches = [&](const std::string& glob) { return !wildcard && hostGlobMatches(glob, host); };
    const auto mayMatch = [&](const std::string& glob) {
        const bool plain = !wildcard && glob.find_first_of("?[{") == std::string::npos;
        return plain ? matches(glob) : hostsMayOverlap(glob, host);
    };
    return std::ranges::any_of(middleware.include, mayMatch) &&
           std::ranges::none_of(middleware.exclude, matches);
}

bool sharesEndpoint(const Target& left, const Target& right) {
    return hostsMayOverlap(left.host, right.host) &&
           std::ranges::find_first_of(left.ports, right.ports) != left.ports.end();
}

bool mayList(const Target& target, const std::string& program) {
    return std::ranges::any_of(target.binaries, [&program](const std::string& binary) {
        return pathsMayOverlap(binary.starts_with("**") ? "/" + binary : binary, program);
    });
}

/// Where a program has an inspected endpoint too, OpenShell holds it to that one's rules.
void yieldToInspected(const Target& target, const File& file, Texts& programs, Texts& notes) {
    for (const Target& other : file.targets) {
        if (other.isInspected() && sharesEndpoint(target, other) &&
            std::erase_if(programs, [&](auto& program) { return mayList(other, program); }) > 0) {
            notes.push_back("narrowed. Programs that " + other.place + " lists too get its rules alone.");
        }
    }
}

} // namespace

Reach reachOf(const Target& target, const File& file) {
    const auto denied = [](const std::string& why) { return Reach{{}, {"left denied: " + why + "."}}; };
    policy::NetworkRule rule{.host = enclosingHost(target.host), .verdict = Verdict::Allow};
    try {
        rule.host = rule.host.starts_with('*') ? rule.host : canonicalHost(rule.host);
    } catch (const Error& error) {
        return denied(error.what());
    }
    if (const std::string obstacle = hostObstacle(target, rule.host); !obstacle.empty()) {
        return denied(obstacle);
    }
    for (const Middleware& middleware : file.middlewares) {
        if (passesThrough(middleware, rule.host)) {
            return denied("its traffic must pass " + middleware.place + ", which nodgate cannot run");
        }
    }
    if (rule.host.starts_with("*.") && rule.host == target.host) {
        rule.host.front() = '?'; // OpenShell's single star is one label.
    }
    Reach reach;
    rule.ports = target.ports;
    if (std::erase_if(rule.ports, [](auto port) { return policy::contains(controlPlanePorts, port); }) > 0) {
        reach.notes.emplace_back("the ports of etcd and Kubernetes are left denied, as in OpenShell.");
    }
    Translation programs = translatePrograms(target.binaries, Verdict::Allow);
    if (target.binaries.empty()) {
        return denied("it lists no binaries, so OpenShell lets no program use it");
    }
    if (!programs.exact) {
        reach.notes.emplace_back("binaries that are relative, or use ?, [] or {}, are left denied.");
    }
    if (!target.isInspected()) {
        yieldToInspected(target, file, programs.patterns, reach.notes);
    }
    rule.programs = std::move(programs.patterns);
    if (!rule.ports.empty() && !rule.programs.empty()) {
        reach.rule = std::move(rule);
    }
    return reach;
}

bool mayMeet(const Target& left, const Target& right) {
    return sharesEndpoint(left, right) &&
           std::ranges::any_of(translatePrograms(left.binaries, Verdict::Allow).patterns,
                               [&right](const std::string& program) { return mayList(right, program); });
}

} // namespace nodgate::drafting::openshell
