#include "core/base/error.h"
#include "core/operations/sql.h"
#include "core/policy/matching.h"
#include "core/policy/rules.h"

namespace nodgate::policy {
namespace {

Decision ruleOnOperation(const RuleSection<SqlRule>& sql, const operations::SqlOperation& operation) {
    const SqlRule* strictest = nullptr;
    for (const SqlRule& rule : sql.rules) {
        if (contains(rule.statements, operation.kind) || contains(rule.statements, operation.keyword)) {
            keepStrictest(strictest, rule);
        }
    }
    Verdict fallback = sql.fallback.value_or(Verdict::Ask);
    // Code that is not read could do what a rule forbids, so only a rule lets it pass unasked.
    if ((operation.kind == "do" || operation.kind == "system") &&
        std::ranges::any_of(sql.rules, [](const SqlRule& rule) { return rule.verdict != Verdict::Allow; })) {
        fallback = std::max(fallback, Verdict::Ask);
    }
    return ruling(strictest, "sql", fallback, "this SQL, which counts as \"" + operation.keyword + "\"");
}

} // namespace

Decision applySqlRules(const RuleSection<SqlRule>& sql, std::string_view text) {
    std::optional<Decision> strictest;
    try {
        for (const operations::SqlOperation& operation : operations::readSql(text)) {
            Decision decision = ruleOnOperation(sql, operation);
            if (!strictest || decision.verdict > strictest->verdict) {
                strictest = std::move(decision);
            }
        }
    } catch (const Error& error) {
        return {Verdict::Deny, "unparsed", describe(error)};
    }
    return strictest.value_or(Decision{Verdict::Allow, "sql.empty", "It holds no statement."});
}

} // namespace nodgate::policy
