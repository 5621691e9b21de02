#include "core/inspect/inspect.h"
#include "core/policy/ceiling.h"
#include "core/policy/command_match.h"
#include "core/policy/deferring.h"
#include "core/policy/judgement.h"
#include "core/policy/matching.h"
#include "core/policy/rules.h"
#include "core/shell/programs.h"

namespace nodgate::policy {
namespace {

using shell::Invocation;

/// What the rules say about one invocation.
struct CommandRuling {
    const CommandRule* rule = nullptr; ///< The strictest that covers it.
    std::string doubt;
    std::vector<const CommandRule*> asking;
};

/// With `deferring`, a value that is unknown raises no doubt.
CommandRuling ruleOnInvocation(const RuleSection<CommandRule>& commands, const Invocation& invocation,
                               bool deferring = false) {
    CommandRuling result{.doubt = deferring && invocation.lacksValue ? "" : invocation.doubt};
    const CommandRule* perhaps = nullptr;
    for (const CommandRule& rule : commands.rules) {
        if (rule.verdict == Verdict::Allow) {
            result.rule = !result.rule && permits(rule.match, invocation) ? &rule : result.rule;
        } else if (const Firing firing = restricts(rule.match, invocation); firing == Firing::Perhaps) {
            keepStrictest(perhaps, rule);
        } else if (firing == Firing::Yes) {
            // Of two that ask, the narrower names the question, so that a grant for the wider is no answer.
            const bool narrower = result.rule && result.rule->verdict == Verdict::Ask &&
                                  rule.match.size() > result.rule->match.size();
            result.rule = narrower ? &rule : result.rule;
            keepStrictest(result.rule, rule);
            result.asking.push_back(&rule);
        }
    }
    if (perhaps && !deferring && result.doubt.empty() &&
        (!result.rule || perhaps->verdict > result.rule->verdict)) {
        result.doubt = "a word that is known only at run time, where " + perhaps->id + " could apply";
    }
    return result;
}

/// What a lasting grant would allow.
std::string grantable(const Invocation& invocation, const CommandRule* rule, const Context& context) {
    std::string match = matchFor(invocation);
    // A rule that says more than the subcommand, such as `git push --force`, is the better description.
    if (rule && !match.empty()) {
        const std::vector<std::string> words = matchWords(rule->match);
        if (words.size() - (words.back() == "*" ? 1 : 0) > matchWords(match).size()) {
            match = rule->match;
        }
    }
    return match.empty() || inspect::scanText(match, "command", {context.known}).empty() ? match : "";
}

AskedCommand askedAbout(const Invocation& invocation, std::string match) {
    AskedCommand asked{.match = std::move(match)};
    for (const shell::Value& word : invocation.words) {
        asked.whole = asked.words.empty() ? invocation.doubt.empty() : word.certain();
        if (!asked.whole) {
            asked.whole = asked.words.empty();
            break;
        }
        asked.words.push_back(asked.words.empty() ? invocation.name : word.text);
    }
    return asked;
}

class CommandJudge {
public:
    CommandJudge(const RuleSection<CommandRule>& commands, const Context& context)
        : m_context(context), m_fallback(commands.fallback.value_or(Verdict::Allow)) {}

    /// With `byDefault`, the section's default applies where no rule does.
    void add(const Invocation& invocation, const CommandRuling& ruled, bool byDefault) {
        if (ruled.rule ? byDefault || ruled.rule->verdict != Verdict::Allow : byDefault) {
            const std::string subject = invocation.name.empty()
                                            ? "this change of a variable or file"
                                            : "this use of \"" + revealed(elided(invocation.name, 64)) + "\"";
            weigh(ruling(ruled.rule, "commands", m_fallback, subject), invocation, ruled);
        }
        if (!ruled.doubt.empty()) {
            const bool denied = m_fallback == Verdict::Deny;
            weigh({denied ? Verdict::Deny : Verdict::Ask, "unparsed",
                   "The command holds " + ruled.doubt +
                       (denied ? ", so it is denied. Write it out plainly."
                               : ", so it needs the user's approval.")},
                  invocation, ruled);
        }
    }

    Decision finish() {
        if (!m_decision) {
            return {Verdict::Allow, m_fallback == Verdict::Allow ? "commands.default" : "commands.inert",
                    "It does nothing by itself that needs a rule."};
        }
        if (m_decision->verdict == Verdict::Ask) {
            for (const auto& [invocation, ruled] : m_asking) {
                for (const CommandRule* rule : ruled.asking) {
                    combine(*m_decision, {Verdict::Ask, rule->id});
                }
                if (!ruled.rule && ruled.doubt.empty()) {
                    combine(*m_decision, {Verdict::Ask, "commands.default"});
                }
                const bool lasting = ruled.doubt.empty() && m_asking.size() <= mostMatches;
                m_decision->asked.push_back(
                    askedAbout(*invocation, lasting ? grantable(*invocation, ruled.rule, m_context) : ""));
            }
        }
        return std::move(*m_decision);
    }

private:
    static constexpr std::size_t mostMatches = 64;

    void weigh(Decision decision, const Invocation& invocation, const CommandRuling& ruled) {
        if (decision.verdict == Verdict::Ask && (m_asking.empty() || m_asking.back().first != &invocation)) {
            m_asking.emplace_back(&invocation, ruled);
        }
        // A question must say that something was not understood. A denial is better told by its rule.
        const auto rank = [](const Decision& it) {
            const int unparsed = it.verdict == Verdict::Ask ? 3 : 1;
            return std::pair{it.verdict, it.rule == "unparsed"           ? unparsed
                                         : it.rule == "commands.default" ? 0
                                                                         : 2};
        };
        if (!m_decision || rank(decision) > rank(*m_decision)) {
            m_decision = std::move(decision);
        }
    }

    const Context& m_context;
    Verdict m_fallback;
    std::optional<Decision> m_decision;
    std::vector<std::pair<const Invocation*, CommandRuling>> m_asking;
};

/// Whether an interpreter was started for an installed script's "#!" line, and so is that program.
bool isInstalledScript(const std::vector<Invocation>& names) {
    if (names[0].runs != 1 || names.size() < 2 || names[1].words.empty()) {
        return false;
    }
    const fs::path script = names[1].words[0].text;
    return script.is_absolute() && shell::isOneOf(script.parent_path().filename().string(), "bin .bin");
}

Decision ruleOnLine(const RuleSection<CommandRule>& commands, const Context& context, const CommandLine& line,
                    bool deferring) {
    const std::vector<Invocation> invocations = shell::invocationsOf(line.text);
    CommandJudge judge(commands, context);
    for (const Invocation& invocation : invocations) {
        judge.add(invocation, ruleOnInvocation(commands, invocation, deferring), !invocation.incidental);
    }
    return judge.finish();
}

} // namespace

Decision applyCommandRules(const RuleSection<CommandRule>& commands, const Context& context,
                           const CommandLine& line) {
    return ruleOnLine(commands, context, line, false);
}

Decision decideBeforeStarts(const Policy& policy, const Context& context, const CommandLine& line) {
    Decision decision = ruleOnLine(policy.commands, context, line, false);
    if (decision.rule == "unparsed" && !restrictsCommands(policy)) {
        decision = ruleOnLine(policy.commands, context, line, true);
        if (decision.verdict == Verdict::Allow) {
            decision = {Verdict::Allow, "commands.deferred", "Its programs are judged as they start."};
        }
    }
    return underCeilings(policy, std::move(decision),
                         [&](const Policy& ceiling) { return decideBeforeStarts(ceiling, context, line); });
}

Decision applyCommandRules(const RuleSection<CommandRule>& commands, const Context& context,
                           const ProgramStart& start) {
    std::vector<Invocation> names = shell::invocationsOf(start.path, start.realPath, start.arguments);
    const bool installed = isInstalledScript(names);
    if (installed) {
        names[1].path = std::exchange(names[1].words[0], shell::Value::literal(names[1].name)).text;
        names[1].plain = true;
    }
    // These are names of one thing, so the strictest ruling on any of them is the only one.
    std::size_t chosen = installed ? 1 : 0;
    CommandRuling strictest;
    const auto weight = [](const CommandRuling& it) {
        const int ruled = it.rule ? 1 + 2 * static_cast<int>(it.rule->verdict) : 0;
        return std::max(ruled, it.doubt.empty() ? 0 : 4);
    };
    for (std::size_t at = 0; at < names.size(); ++at) {
        CommandRuling ruled = ruleOnInvocation(commands, names[at]);
        const bool counts = at <= (installed ? 1 : 0) || weight(ruled) > 1;
        if (counts && weight(ruled) > weight(strictest)) {
            strictest = std::move(ruled);
            chosen = at;
        }
    }
    names[chosen].plain = names[0].plain;
    if (chosen > 0 && !names[chosen].words.empty() && strictest.rule) {
        names[chosen].words[0] = shell::Value::literal(names[chosen].name);
    }
    CommandJudge judge(commands, context);
    judge.add(names[chosen], strictest, !names[0].incidental);
    return judge.finish();
}

} // namespace nodgate::policy
