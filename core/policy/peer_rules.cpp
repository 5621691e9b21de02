// Messages between runs.

#include "core/injection/injection.h"
#include "core/policy/judgement.h"
#include "core/policy/matching.h"
#include "core/policy/rules.h"

namespace nodgate::policy {
namespace {

bool coversWorkflow(const MessageRule& rule, const Peer& peer) {
    return std::ranges::any_of(rule.workflows, [&](const std::string& pattern) {
        return pattern == MessageRule::sameWorkflow
                   ? peer.sameWorkflow
                   : !peer.workflow.empty() && nameMatches({pattern}, peer.workflow, rule.verdict);
    });
}

bool coversMessage(const MessageRule& rule, const PeerMessage& message) {
    const Peer& peer = message.peer;
    const auto fits = [&rule](const std::vector<std::string>& patterns, const std::string& name) {
        return patterns.empty() || nameMatches(patterns, name, rule.verdict);
    };
    return rule.received.value_or(message.received) == message.received && fits(rule.peers, peer.name) &&
           fits(rule.identities, peer.identity) && fits(rule.tiers, peer.tier) &&
           (rule.workflows.empty() || coversWorkflow(rule, peer));
}

Decision applyMessageRules(const RuleSection<MessageRule>& section, const PeerMessage& message) {
    const MessageRule* strictest = nullptr;
    for (const MessageRule& rule : section.rules) {
        if (coversMessage(rule, message)) {
            keepStrictest(strictest, rule);
        }
    }
    if (strictest == nullptr && !section.fallback && message.peer.sameWorkflow) {
        return {Verdict::Allow, "messages.workflow", "Nodes of one workflow may talk."};
    }
    return ruling(strictest, "messages", section.fallback.value_or(Verdict::Ask),
                  message.received ? "a message from this run" : "a message to this run");
}

} // namespace

Decision decideOnMessage(const Policy& policy, const Context& context, const PeerMessage& message) {
    Judgement judgement(policy, context, "");
    judgement.addRuling(applyMessageRules(policy.messages, message));
    if (!message.received) {
        judgement.markOutgoing();
    }
    if (!message.received && judgement.seeksSecrets()) {
        const inspect::Options options = judgement.scanOptions();
        judgement.weigh(inspect::scanText(message.text, "message", options), Way::Sent);
        judgement.weigh(judgement.memory().trail.addText("messages", message.text, options), Way::Sent);
    }
    if (message.received && judgement.seeksInjection()) {
        judgement.weigh(injection::scanMessage(message.text, "message"), Way::Received);
    }
    return judgement.finish();
}

} // namespace nodgate::policy
