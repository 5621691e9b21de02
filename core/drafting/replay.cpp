#include "core/drafting/replay.h"

#include "core/drafting/rebuild.h"
#include "core/policy/ceiling.h"
#include "core/policy/deferring.h"
#include "core/policy/judgement.h"
#include "core/policy/matching.h"

namespace nodgate::drafting {
namespace {

using policy::Policy;

bool exemptsAt(const Policy& rules, const std::string& host) {
    return std::ranges::any_of(rules.inspect.exempt, [&host](auto& exemption) {
        return policy::anyHostMatches(exemption.hosts, host);
    });
}

/// What was not looked for, or was exempt, left no finding in a receipt.
bool looksFurther(const Policy& old, const Policy& next, const Recorded& recorded) {
    const auto added = [&](policy::InspectMode (policy::Inspect::*mode)() const) {
        return (old.inspect.*mode)() == policy::InspectMode::Off &&
               (next.inspect.*mode)() > policy::InspectMode::Warn;
    };
    return added(&policy::Inspect::secretsMode) || added(&policy::Inspect::injectionMode) ||
           (recorded.kind == "mcp" && added(&policy::Inspect::toolsMode)) ||
           (exemptsAt(old, recorded.host) && !exemptsAt(next, recorded.host));
}

std::string contentGap(const Recorded& recorded, const Policy& old, const Policy& next) {
    for (const Json& operation : recorded.operations) {
        if (operation["kind"].str() == "tool" && std::ranges::any_of(next.tools.rules, [&](auto& rule) {
                return !rule.arguments.empty() &&
                       policy::nameMatches({rule.tool}, operation["name"].str(), rule.verdict);
            })) {
            return "a rule looks at the tool's arguments, which are not recorded";
        }
    }
    const bool mayBeGraphql = recorded.hasBody && recorded.operations.empty() && !recorded.isReceived();
    if (mayBeGraphql && std::ranges::any_of(next.network.rules, [&](const policy::NetworkRule& rule) {
            return !rule.graphql.empty() && policy::hostMatches(rule.host, recorded.host);
        })) {
        return "a GraphQL rule covers the host, and the body is not recorded";
    }
    return looksFurther(old, next, recorded) ? "the new policy inspects for more, and content is not recorded"
                                             : "";
}

/// Whether the old verdict rests on something that no receipt holds, such as a redirect's target.
bool restsOnContent(const Recorded& recorded) {
    return recorded.rule == "unparsed" || recorded.rule.find("network.limits") != std::string::npos ||
           (recorded.rule == policy::privateRule && recorded.inner);
}

/// Receipts hold neither a container's state nor its links.
Replayed replayInContainer(const Recorded& recorded, const Action& call, const Policy& old,
                           const Policy& next, const policy::Decision& decision) {
    const bool byEngine =
        recorded.rule == "containers.engine" || recorded.rule == "containers.links" ||
        (recorded.rule == "containers.blocked_paths" && policy::decide(old, call).rule != recorded.rule);
    if (byEngine && decision.verdict < recorded.verdict) {
        return {recorded.verdict, recorded.rule,
                "the old verdict rests on what the engine told, and is kept"};
    }
    const bool blocksMore =
        std::ranges::any_of(next.containers.blockedPaths, [&old](const std::string& path) {
            return !policy::contains(old.containers.blockedPaths, path);
        });
    const bool unsure = blocksMore && recorded.action == "exec" && decision.verdict != Verdict::Deny;
    return {decision.verdict, decision.rule,
            unsure ? "the new policy blocks more paths, and the container's links are not recorded" : ""};
}

} // namespace

Replayed replay(const Recorded& recorded, const Policy& old, const Policy& next) {
    const Rebuilt rebuilt = rebuild(recorded);
    if (rebuilt.actions.empty() && !rebuilt.gap.empty()) {
        return {recorded.verdict, recorded.rule, rebuilt.gap};
    }
    const policy::Context context{.narrowed = recorded.rule == "threat.narrow" && next.threat.narrow};
    policy::Judgement judgement(next, context, recorded.kind == "container" ? "" : recorded.host);
    std::optional<Policy> sparing;
    if (recorded.kind == "command") {
        sparing = recorded.isolated ? policy::forIsolatedRun(next) : next;
    }
    // The live run held these starts to the rules alone, and would again.
    if (sparing && (recorded.rule == "commands.agent" || recorded.rule == "commands.setup" ||
                    recorded.rule == "commands.inherited")) {
        sparing = policy::withoutCommandDefaults(*sparing);
    }
    const Policy& rules = sparing ? *sparing : next;
    for (const Action& action : rebuilt.actions) {
        const auto* line = recorded.rule == "commands.deferred" ? std::get_if<CommandLine>(&action) : nullptr;
        judgement.addRuling(line != nullptr ? policy::decideBeforeStarts(rules, context, *line)
                                            : policy::decide(rules, context, action));
    }
    judgement.weigh(recorded.findings, recorded.isReceived() ? policy::Way::Received : policy::Way::Sent);
    if (!judgement.atProvider()) {
        judgement.weigh(recorded.redactions, policy::Way::Sent);
    }
    const policy::Decision decision = judgement.finish();
    if (recorded.kind == "container" && !rebuilt.actions.empty()) {
        return replayInContainer(recorded, rebuilt.actions.front(), old, next, decision);
    }
    if (recorded.isLocal()) {
        return {decision.verdict, decision.rule};
    }
    if (restsOnContent(recorded) && decision.verdict < recorded.verdict) {
        return {recorded.verdict, recorded.rule,
                "the old verdict rests on what is not recorded, and is kept"};
    }
    // No content could make a denial by a rule for the destination any stricter.
    const bool settled =
        decision.verdict == Verdict::Deny && !recorded.hasBody && recorded.operations.empty();
    return {decision.verdict, decision.rule,
            !rebuilt.gap.empty() ? rebuilt.gap
            : settled            ? ""
                                 : contentGap(recorded, old, next)};
}

} // namespace nodgate::drafting
