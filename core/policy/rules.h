#pragma once

#include "core/policy/body.h"
#include "core/policy/decide.h"

/// What a policy's rules say about an action, before its content is inspected.
namespace nodgate::policy {

struct NetworkDecision {
    Decision decision;
    bool hostNamed = false; ///< By a matching rule that does not deny, with a pattern other than "*".
};

NetworkDecision applyNetworkRules(const Network& network, const HttpRequest& request, Body& body);
Decision applyDatabaseRules(const Network& network, const DatabaseConnection& connection);
Decision applyToolRules(const RuleSection<ToolRule>& tools, const std::string& server,
                        const std::string& tool, const Json& arguments);
Decision applyCommandRules(const RuleSection<CommandRule>& commands, const Context& context,
                           const CommandLine& line);
Decision applyCommandRules(const RuleSection<CommandRule>& commands, const Context& context,
                           const ProgramStart& start);
Decision applyEditRules(const RuleSection<EditRule>& edits, const FileEdit& edit);
Decision applySqlRules(const RuleSection<SqlRule>& sql, std::string_view text);
/// The rules, and the inspection of its text.
Decision decideOnMessage(const Policy& policy, const Context& context, const PeerMessage& message);
Decision decideOnContainer(const Policy& policy, const Context& context, const ContainerCall& call);
Decision decideOnBrowser(const Policy& policy, const Context& context, const BrowserAction& action);

/// The decision of `rule`, or of the section's default where it is null. `subject` reads "this …".
template <typename Rule>
Decision ruling(const Rule* rule, std::string_view section, Verdict fallback, const std::string& subject) {
    Decision decision{rule ? rule->verdict : fallback, rule ? rule->id : std::string(section) + ".default"};
    if (decision.verdict == Verdict::Allow) {
        decision.reason = rule ? "A rule allows it." : "The policy allows what no rule covers.";
    } else {
        decision.reason = (rule ? "A rule covers " : "No rule covers ") + subject +
                          (decision.verdict == Verdict::Ask
                               ? ", so it needs the user's approval."
                               : ", so it is denied. Do without it, or ask the user to change the policy.");
    }
    return decision;
}

/// Of equally strict rules, the first stays.
template <typename Rule>
void keepStrictest(const Rule*& strictest, const Rule& rule) {
    if (strictest == nullptr || rule.verdict > strictest->verdict) {
        strictest = &rule;
    }
}

} // namespace nodgate::policy
