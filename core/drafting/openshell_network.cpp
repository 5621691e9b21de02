#include "core/drafting/openshell_network.h"

#include "core/base/text.h"
#include "core/drafting/openshell_patterns.h"
#include "core/drafting/openshell_reach.h"
#include "core/policy/matching.h"

namespace nodgate::drafting::openshell {
namespace {

using policy::NetworkRule;

const Texts graphqlTypes{"query", "mutation", "subscription"};

bool hasMethod(const Clause& clause, std::string_view method) {
    return clause.method == "*" || equalsIgnoringCase(clause.method, method);
}

Texts methodsOf(const Target& target, const Clause& clause) {
    const std::string method = toUpper(clause.method);
    if (target.speech == Speech::WebSocket) {
        return {"GET"};
    }
    if (target.speech == Speech::Mcp || target.speech == Speech::JsonRpc) {
        return {"POST"};
    }
    return method == "GET" ? Texts{"GET", "HEAD"} : method.empty() || method == "*" ? Texts() : Texts{method};
}

/// The rules of one endpoint.
class TargetRules {
public:
    TargetRules(const Target& target, Draft& draft) : m_target(target), m_draft(draft) {}

    const Target& target() const { return m_target; }
    const std::vector<NetworkRule>& rules() const { return m_rules; }

    void allowWithin(const NetworkRule& reach) {
        switch (m_target.speech) {
        case Speech::Tcp:
            note(m_target.place, "narrowed from any TCP to HTTP and HTTPS.");
            [[fallthrough]];
        case Speech::Any:
            return allow(reach, {.place = m_target.place, .method = "*", .path = "**"});
        case Speech::Sql:
            m_rules.push_back(reach);
            m_rules.back().protocol = policy::Protocol::Postgres;
            return;
        case Speech::Mcp:
        case Speech::JsonRpc:
            return note(m_target.place, "left denied: nodgate cannot hold an endpoint to JSON-RPC methods. "
                                        "An allow rule for its path would open them all.");
        default:
            break;
        }
        for (const Clause& clause : m_target.allows) {
            m_target.speech == Speech::WebSocket ? allowSocket(reach, clause) : allow(reach, clause);
        }
        if (!m_target.enforced) {
            note(m_target.place, "narrowed. OpenShell only audits these rules, and here they are enforced.");
        }
    }

    /// A deny rule also limits what other endpoints allow, so it stays when its own is left denied.
    void deny(const Clause& clause) {
        Translation programs = translatePrograms(m_target.binaries, Verdict::Deny);
        NetworkRule rule{.host = enclosingHost(m_target.host), .ports = m_target.ports};
        rule.programs = std::move(programs.patterns);
        if (!addConditions(rule, clause)) {
            return;
        }
        if (!isWritable(rule)) {
            note(clause.place, "cannot be expressed, so all that it limits is left denied.");
            rule = {.host = rule.host, .ports = rule.ports};
            rule.host = isWritable(rule) ? rule.host : "*";
        }
        add(std::move(rule));
    }

    /// OpenShell refuses at a GraphQL endpoint what that endpoint does not allow, whichever other does.
    void guardGraphql(const NetworkRule& other) {
        const Texts own = ownPaths(Verdict::Deny).patterns;
        if (!other.paths.empty() && commonPaths(own, other.paths, Verdict::Deny).patterns.empty()) {
            return;
        }
        for (const std::string& type : graphqlTypes) {
            if (std::ranges::none_of(m_target.allows, [&type](const Clause& clause) {
                    return (clause.operationType == type || clause.operationType == "*") &&
                           clause.operationName.empty() && clause.fields.empty();
                })) {
                for (const std::string& method : other.methods.empty() ? Texts{"*"} : other.methods) {
                    deny({.place = m_target.place, .method = method, .operationType = type});
                }
                note(m_target.place, "another endpoint covers its path too, so a type of operation that "
                                     "it does not allow in full is denied there.");
            }
        }
    }

private:
    void note(const std::string& place, const std::string& text) {
        m_draft.note(noteAbout(m_target, place, text));
    }

    Translation ownPaths(Verdict verdict) const {
        return translatePath(m_target.path.empty() ? "**" : m_target.path, verdict);
    }

    /// False where the rule could match nothing.
    bool addConditions(NetworkRule& rule, const Clause& clause) {
        bool exact = true;
        bool possible = true;
        const auto taken = [&](Translation translation, bool wanted = true) {
            exact = exact && translation.exact;
            possible = possible && (!wanted || !translation.patterns.empty());
            return std::move(translation.patterns);
        };
        const Verdict verdict = rule.verdict;
        const bool graphql = !clause.operationType.empty();
        const Texts paths = taken(translatePath(clause.path.empty() ? "**" : clause.path, verdict));
        rule.paths = taken(commonPaths(taken(ownPaths(verdict)), paths, verdict));
        if (rule.paths == Texts{"/**"} && !graphql) {
            rule.paths.clear();
        }
        rule.methods = methodsOf(m_target, clause);
        for (const auto& [name, globs] : clause.query) {
            rule.query.push_back({name, taken(translateNames(globs, verdict))});
        }
        if (graphql) {
            rule.graphql = clause.operationType == "*" ? graphqlTypes : Texts{clause.operationType};
            rule.fields = taken(translateNames(clause.fields, verdict), !clause.fields.empty());
        }
        if (graphql && !clause.operationName.empty()) {
            rule.operations = taken(translateNames({clause.operationName}, verdict));
        }
        if (!possible) {
            note(clause.place, "left out: its patterns cannot be expressed within the endpoint's path.");
        } else if (!exact) {
            note(clause.place, verdict == Verdict::Allow
                                   ? "narrowed to what it surely matches: a * stays within a path segment."
                                   : "denies all that it might match: a * crosses path segments.");
        }
        return possible;
    }

    void allow(NetworkRule rule, const Clause& clause) {
        const bool complete = m_target.speech == Speech::Graphql
                                  ? !clause.operationType.empty()
                                  : !clause.method.empty() && !clause.path.empty();
        if (!complete) {
            return note(clause.place, "left denied: it lacks a key that this protocol needs.");
        }
        if (!addConditions(rule, clause)) {
            return;
        }
        if (!isWritable(rule)) {
            return note(clause.place, "left denied: a nodgate rule cannot hold its host, method or pattern.");
        }
        for (const auto& [name, patterns] : rule.query) {
            if (const Texts dotted = withDotsInStars(patterns); !dotted.empty()) {
                NetworkRule guard = rule;
                guard.query = {{name, dotted}};
                guard.verdict = Verdict::Deny;
                add(std::move(guard));
                note(clause.place, "OpenShell's * in a query value stops at a dot, so a deny rule is added.");
            }
        }
        add(std::move(rule));
    }

    /// An open WebSocket carries any message here, so it opens only where OpenShell allows them all.
    void allowSocket(const NetworkRule& reach, const Clause& opening) {
        if (!hasMethod(opening, "GET")) {
            return;
        }
        bool opened = false;
        for (const Clause& messages : m_target.allows) {
            const bool sameQuery = messages.query.empty() || &messages == &opening;
            const bool anywhere = opening.path == "**" || opening.path == "/**";
            const bool covered = messages.path == opening.path || messages.path == "**";
            if (hasMethod(messages, "WEBSOCKET_TEXT") && sameQuery && (anywhere || covered)) {
                Clause both = opening;
                both.path = covered ? opening.path : messages.path;
                allow(reach, both);
                opened = true;
            }
        }
        note(opening.place, opened
                                ? "nodgate does not tell a WebSocket's opening from a plain GET of its path."
                                : "left denied: nodgate cannot open a WebSocket and hold back its messages.");
    }

    /// Rules that differ only in their methods become one.
    void add(NetworkRule rule) {
        const auto shape = [](NetworkRule each) {
            each.methods.clear();
            return policy::canonicalText({.network = {.rules = {std::move(each)}}});
        };
        const auto twin = std::ranges::find_if(m_rules, [&](const NetworkRule& known) {
            return known.paths == rule.paths && shape(known) == shape(rule);
        });
        if (twin == m_rules.end()) {
            m_rules.push_back(std::move(rule));
        } else if (twin->methods.empty() || rule.methods.empty()) {
            twin->methods.clear();
        } else {
            std::erase_if(rule.methods,
                          [&](auto& method) { return policy::contains(twin->methods, method); });
            twin->methods.insert(twin->methods.end(), rule.methods.begin(), rule.methods.end());
        }
    }

    const Target& m_target;
    Draft& m_draft;
    std::vector<NetworkRule> m_rules;
};

void guardGraphqlEndpoints(std::vector<TargetRules>& all) {
    for (TargetRules& graphql : all) {
        for (const TargetRules& other : all) {
            if (graphql.target().speech != Speech::Graphql || &other == &graphql ||
                !mayMeet(other.target(), graphql.target())) {
                continue;
            }
            for (const NetworkRule& rule : other.rules()) {
                if (rule.verdict == Verdict::Allow) {
                    graphql.guardGraphql(rule);
                }
            }
        }
    }
}

} // namespace

std::string noteAbout(const Target& target, const std::string& place, const std::string& text) {
    return place + (target.host.empty() ? "" : " (" + target.host + ")") + ": " + text;
}

std::vector<const Target*> addNetworkRules(const File& file, Draft& draft) {
    std::vector<TargetRules> all;
    std::vector<const Target*> databases;
    for (const Target& target : file.targets) {
        TargetRules& rules = all.emplace_back(target, draft);
        const Reach reach = reachOf(target, file);
        for (const std::string& note : reach.notes) {
            draft.note(noteAbout(target, target.place, note));
        }
        if (reach.rule && !isWritable(*reach.rule)) {
            draft.note(
                noteAbout(target, target.place, "left denied: a rule cannot hold its host or binaries."));
        } else if (reach.rule) {
            rules.allowWithin(*reach.rule);
        }
        if (target.speech == Speech::Sql && !rules.rules().empty()) {
            databases.push_back(&target);
        } else if (target.speech != Speech::Sql && !target.binaries.empty()) {
            std::ranges::for_each(target.denies, [&rules](const Clause& clause) { rules.deny(clause); });
        }
    }
    guardGraphqlEndpoints(all);
    for (const TargetRules& each : all) {
        std::ranges::copy(each.rules(), std::back_inserter(draft.policy.network.rules));
    }
    return databases;
}

} // namespace nodgate::drafting::openshell
