// What the run's browser may submit, upload and download.

#include "core/policy/judgement.h"
#include "core/policy/matching.h"
#include "core/policy/rules.h"

namespace nodgate::policy {
namespace {

Decision applyBrowserRules(const Browser& section, BrowserAction::Kind kind, const std::string& host) {
    const auto index = static_cast<std::size_t>(kind);
    const std::string name = BrowserAction::names.at(index);
    const BrowserRule* strictest = nullptr;
    for (const BrowserRule& rule : section.rules) {
        if ((rule.host == "*" || hostMatches(rule.host, host)) &&
            (rule.actions.empty() || contains(rule.actions, name))) {
            keepStrictest(strictest, rule);
        }
    }
    constexpr std::array subjects{"submitting this form", "this upload", "this download"};
    Decision decision =
        ruling(strictest, "browser", section.verdicts.at(index).value_or(Verdict::Ask), subjects.at(index));
    decision.rule = strictest != nullptr ? decision.rule : "browser." + name;
    return decision;
}

} // namespace

Decision decideOnBrowser(const Policy& policy, const Context& context, const BrowserAction& action) {
    Judgement judgement(policy, context, "");
    judgement.addRuling(applyBrowserRules(policy.browser, action.kind, action.host));
    if (action.kind == BrowserAction::Kind::Upload && action.byForm) {
        judgement.add(applyBrowserRules(policy.browser, BrowserAction::Kind::Submit, action.host));
    }
    if (action.kind != BrowserAction::Kind::Download) {
        judgement.markOutgoing();
    }
    return judgement.finish();
}

} // namespace nodgate::policy
