#include "core/policy/operation_rules.h"

#include "core/operations/git.h"
#include "core/operations/graphql.h"
#include "core/policy/matching.h"
#include "core/policy/path_readings.h"

#include <functional>

namespace nodgate::policy {
namespace {

bool allows(const NetworkRule& rule) {
    return rule.verdict == Verdict::Allow;
}

/// The rules that have no `condition`, and those for which it `holds`.
RuleList rulesWhere(const RuleList& rules, std::vector<std::string> NetworkRule::*condition,
                    const auto& holds) {
    RuleList kept;
    std::ranges::copy_if(rules, std::back_inserter(kept),
                         [&](const NetworkRule* rule) { return (rule->*condition).empty() || holds(*rule); });
    return kept;
}

std::set<RuleList> splitByGit(const RuleList& rules, const HttpRequest& request, Body& body) {
    const auto git = operations::readGit(request, body.text());
    // What prepares a push changes no ref. A POST with no body is not that, so a rule for all refs fires.
    const bool unseen = request.method == "POST" && request.body.empty();
    const bool prepares =
        git && git->regular && git->operation == "push" && git->refs && git->refs->empty() && !unseen;
    const auto where = [&](const auto& coversRefs) {
        return rulesWhere(rules, &NetworkRule::git, [&](const NetworkRule& rule) {
            if (prepares && contains(rule.git, "prepare")) {
                return true;
            }
            return git && contains(rule.git, git->operation) && (git->regular || !allows(rule)) &&
                   (rule.refs.empty() || git->operation != "push" || coversRefs(rule));
        });
    };
    if (git && !git->refs) {
        return {where(std::not_fn(allows))};
    }
    if (!git || git->refs->empty()) {
        return {where(
            [&](const NetworkRule& rule) { return allows(rule) || (unseen && contains(rule.refs, "*")); })};
    }
    std::set<RuleList> parts;
    for (const std::string& ref : *git->refs) {
        parts.insert(
            where([&](const NetworkRule& rule) { return nameMatches(rule.refs, ref, rule.verdict); }));
    }
    return parts;
}

/// Any other endpoint of the host would ignore a query that came along with its own parameters.
bool isUsualGraphqlPath(const Url& url) {
    return PathReadings(url.path()).allMatch({"/graphql", "/graphql/", "/*/graphql", "/api/*/graphql"});
}

std::set<RuleList> splitByGraphql(const RuleList& rules, const HttpRequest& request, Body& body) {
    const operations::GraphqlRequest graphql = operations::readGraphql(request, body.text());
    const bool usualMethod = request.method == "GET" || request.method == "POST";
    const bool usualPath = isUsualGraphqlPath(request.url);
    const auto where = [&](const auto& holds) { return rulesWhere(rules, &NetworkRule::graphql, holds); };

    std::set<RuleList> parts;
    for (const operations::GraphqlOperation& operation : graphql.operations) {
        for (const std::string& field : operation.fields) {
            parts.insert(where([&](const NetworkRule& rule) {
                return contains(rule.graphql, operation.type) &&
                       (!allows(rule) || (usualMethod && (usualPath || !rule.paths.empty()))) &&
                       (rule.operations.empty() ||
                        nameMatches(rule.operations, operation.name, rule.verdict)) &&
                       (rule.fields.empty() || nameMatches(rule.fields, field, rule.verdict));
            }));
        }
    }
    if (graphql.opaque || graphql.doubtful || parts.empty()) {
        const bool looksLikeEndpoint = PathReadings(request.url.path()).anyMatches({"/**graphql**"});
        parts.insert(where([&](const NetworkRule& rule) {
            return !allows(rule) &&
                   (graphql.opaque || (graphql.doubtful && (looksLikeEndpoint || !rule.paths.empty())));
        }));
    }
    return parts;
}

} // namespace

std::set<RuleList> rulesForEachPart(const RuleList& rules, const HttpRequest& request, Body& body) {
    const bool git = std::ranges::any_of(rules, [](auto* rule) { return !rule->git.empty(); });
    const bool graphql = std::ranges::any_of(rules, [](auto* rule) { return !rule->graphql.empty(); });
    if (!git && !graphql) {
        return {rules};
    }
    std::set<RuleList> parts;
    for (const RuleList& part : git ? splitByGit(rules, request, body) : std::set{rules}) {
        parts.merge(graphql ? splitByGraphql(part, request, body) : std::set{part});
    }
    return parts;
}

} // namespace nodgate::policy
