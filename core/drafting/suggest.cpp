#include "core/drafting/suggest.h"

#include "core/drafting/needs.h"
#include "core/drafting/rebuild.h"
#include "core/drafting/replay.h"
#include "core/policy/decide.h"
#include "core/policy/matching.h"

namespace nodgate::drafting {
namespace {

/// Where the run went.
struct Destinations {
    std::vector<Endpoint> endpoints;
    std::set<std::string> hosts; ///< With the names of wrapped MCP servers.
    bool encrypted = false;

    void add(const Recorded& recorded) {
        hosts.insert(recorded.host);
        if (recorded.url && !policy::contains(endpoints, recorded.url->endpoint)) {
            endpoints.push_back(recorded.url->endpoint);
        }
        encrypted = encrypted || recorded.database || (recorded.url && recorded.url->secure);
    }

    bool reached(const std::string& pattern) const {
        return std::ranges::any_of(hosts, [&](auto& host) { return policy::hostMatches(pattern, host); });
    }

    void keepReached(std::vector<std::string>& patterns) const {
        std::erase_if(patterns, [this](const std::string& pattern) { return !reached(pattern); });
    }
};

template <typename Item>
void keepUsed(std::vector<Item>& items, const Destinations& used) {
    for (Item& item : items) {
        used.keepReached(item.hosts);
    }
    std::erase_if(items, [](const Item& item) { return item.hosts.empty(); });
}

/// The old policy with no rule, and only the settings that concern `used`.
policy::Policy settingsFor(policy::Policy kept, const Destinations& used) {
    kept.mode = policy::Mode::Enforce;
    kept.tools = {.fallback = Verdict::Deny};
    kept.sql = {.fallback = Verdict::Deny};
    policy::Network& network = kept.network;
    network.fallback = Verdict::Deny;
    network.rules.clear();
    std::erase_if(network.resolve,
                  [&](auto& route) { return !policy::contains(used.endpoints, route.from); });
    std::erase_if(network.limits, [&](auto& limit) { return !used.reached(limit.host); });
    used.keepReached(network.providers);
    used.keepReached(network.noProxy);
    if (!used.encrypted) {
        network.trust.clear();
    }
    keepUsed(kept.secrets, used);
    keepUsed(kept.inspect.exempt, used);
    return kept;
}

/// An allow rule names no query or argument, so the old denials by those still have work to do.
void keepFinerDenials(const policy::Policy& old, const Destinations& used, policy::Policy& next) {
    const auto hasWildcard = [](const policy::NetworkRule& rule) {
        return std::ranges::any_of(rule.paths,
                                   [](auto& path) { return path.find('*') != std::string::npos; });
    };
    const bool generalised = std::ranges::any_of(next.network.rules, hasWildcard);
    std::ranges::copy_if(old.network.rules, std::back_inserter(next.network.rules), [&](auto& rule) {
        const bool finer = !rule.query.empty() || !rule.git.empty() || !rule.graphql.empty() ||
                           (generalised && !rule.paths.empty());
        return rule.verdict == Verdict::Deny && finer && used.reached(rule.host);
    });
    if (!next.tools.rules.empty()) {
        std::ranges::copy_if(old.tools.rules, std::back_inserter(next.tools.rules), [](auto& rule) {
            return rule.verdict == Verdict::Deny && !rule.arguments.empty();
        });
    }
}

void allowInBrowser(const Recorded& recorded, policy::Policy& next) {
    for (const Action& action : recorded.host.empty() ? std::vector<Action>() : rebuild(recorded).actions) {
        // An upload by a form needs both.
        for (const std::string name : {"upload", "submit", "download"}) {
            const policy::Decision decision = policy::decide(next, action);
            if (decision.verdict != Verdict::Allow &&
                (decision.rule == "browser." + name ||
                 policy::contains(decision.alsoAsking, "browser." + name))) {
                next.browser.rules.push_back(
                    {.host = recorded.host, .actions = {name}, .verdict = Verdict::Allow});
            }
        }
    }
}

void allowInContainer(const Recorded& recorded, policy::Policy& next) {
    const policy::ContainerRule rule{
        .containers = {recorded.host}, .match = recorded.command, .exact = true, .verdict = Verdict::Allow};
    // A wildcard would allow more, and a masked word is not the one that ran.
    if (rule.match.find_first_of("*?[") != std::string::npos || !isWritable(rule)) {
        return;
    }
    for (const Action& action : rebuild(recorded).actions) {
        if (policy::decide(next, action).rule == "containers.default") {
            next.containers.rules.push_back(rule);
            if (policy::decide(next, action).verdict != Verdict::Allow) {
                next.containers.rules.pop_back();
            }
        }
    }
}

/// The old command, edit, browser and container rules stay. What only their default held back gets a rule
/// that allows it.
void allowLocal(const Recorded& recorded, policy::Policy& next) {
    if (!recorded.isLocal()) {
        return;
    }
    if (recorded.kind == "browser") {
        allowInBrowser(recorded, next);
        return;
    }
    if (recorded.kind == "container") {
        allowInContainer(recorded, next);
        return;
    }
    policy::Policy asking{.commands = next.commands};
    asking.commands.fallback = std::min(next.commands.fallback.value_or(Verdict::Allow), Verdict::Ask);
    for (const Action& action :
         recorded.kind == "command" ? rebuild(recorded).actions : std::vector<Action>()) {
        const policy::Decision decision = policy::decide(asking, action);
        for (const policy::AskedCommand& asked : decision.asked) {
            if (decision.rule == "commands.default" && !asked.match.empty() &&
                std::ranges::count(next.commands.rules, asked.match, &policy::CommandRule::match) == 0) {
                next.commands.rules.push_back({.match = asked.match, .verdict = Verdict::Allow});
            }
        }
    }
    for (const std::string& path : recorded.paths) {
        const policy::Decision decision = policy::decide(next, FileEdit{{path}});
        const policy::EditRule rule{.paths = {path}, .verdict = Verdict::Allow};
        if (decision.rule == "edits.default" && decision.verdict != Verdict::Allow &&
            path.find('*') == std::string::npos && isWritable(rule)) {
            next.edits.rules.push_back(rule);
        }
    }
}

/// Names what the draft would still stop, so that nothing is left out in silence.
void noteMisses(const std::vector<const Recorded*>& needed, const policy::Policy& old, Draft& draft) {
    constexpr std::size_t mostNamed = 20;
    std::set<std::string> misses;
    for (const Recorded* recorded : needed) {
        const Replayed again = replay(*recorded, old, draft.policy);
        if (again.verdict != Verdict::Allow && again.rule != "threat.narrow") {
            const bool unnamed = again.rule.ends_with(".default");
            misses.insert(recorded->summary + ": " +
                          (unnamed ? "no rule can name it exactly" : again.rule + " still stops it"));
        } else if (recorded->isOpaque()) {
            draft.note("Allowed with any operation, since its own could not be named: " + recorded->summary);
        }
    }
    std::size_t count = 0;
    for (auto miss = misses.begin(); miss != misses.end() && count < mostNamed; ++miss, ++count) {
        draft.note("Not allowed, though it went ahead: " + *miss + ".");
    }
    if (count < misses.size()) {
        draft.note("And " + std::to_string(misses.size() - count) + " more; `policy replay` lists them.");
    }
}

} // namespace

Draft suggest(const History& history, const policy::Policy& old) {
    Needs needs;
    Destinations used;
    std::vector<const Recorded*> needed;
    std::set<std::int64_t> suspect;
    for (const Recorded& recorded : history.decisions()) {
        if (suspect.contains(recorded.parent) || (recorded.audited && !recorded.findings.empty())) {
            suspect.insert(recorded.seq);
        }
        if (recorded.isLocal()) {
            if (recorded.passed && recorded.verdict != Verdict::Allow) {
                needed.push_back(&recorded);
            }
            continue;
        }
        if (!recorded.passed || suspect.contains(recorded.seq)) {
            needs.refuse(recorded);
            continue;
        }
        needs.add(recorded);
        used.add(recorded);
        needed.push_back(&recorded);
    }
    Draft draft{settingsFor(old, used)};
    needs.writeTo(draft);
    for (const Recorded* recorded : needed) {
        allowLocal(*recorded, draft.policy);
    }
    if (old.mode == policy::Mode::Enforce) {
        keepFinerDenials(old, used, draft.policy);
    }
    draft.policy = policy::parse(policy::canonicalText(draft.policy), "the suggested policy");
    if (!suspect.empty()) {
        draft.note("Left out, as only audit mode let them through despite findings: " +
                   std::to_string(suspect.size()) + " of the run's actions.");
    }
    noteMisses(needed, old, draft);
    return draft;
}

} // namespace nodgate::drafting
