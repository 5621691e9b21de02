#include "core/proxy/commands/local_hearing.h"

#include "core/base/text.h"
#include "core/policy/ceiling.h"
#include "core/policy/deferring.h"
#include "core/proxy/commands/local_subject.h"
#include "core/shell/invocations.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace nodgate::proxy {
namespace {

constexpr std::string_view defaultRule = "commands.default";

bool restrictsByDefault(const policy::Policy& policy) {
    return policy::restrictsCommands(policy) || policy::ceilingsRestrictCommands(policy);
}

/// A rule that allows one of these says nothing about what it will be told to start.
bool startsWhatItIsTold(const ProgramStart& start) {
    constexpr std::array names{"ash",    "bash", "busybox", "dash",    "doas",  "env",
                               "find",   "fish", "ksh",     "nice",    "nohup", "setsid",
                               "stdbuf", "sh",   "sudo",    "timeout", "xargs", "zsh"};
    return std::ranges::count(names, fs::path(start.path).filename().string()) > 0;
}

} // namespace

LocalHearing::LocalHearing(Services& services, LocalAction local, OnRuling onRuling)
    : m_services(services), m_local(std::move(local)), m_attempt{std::move(m_local.action)},
      m_onRuling(std::move(onRuling)) {
    decide();
    findOutlets();
}

LocalHearing::~LocalHearing() {
    m_services.daemon->cancel(m_id);
}

void LocalHearing::decide() {
    Clearances& clearances = m_services.clearances;
    const bool restricts = restrictsByDefault(m_services.judge.policy());
    const Clearance* above =
        restricts && m_local.sparedAs.empty() ? clearances.above(m_local.lineage) : nullptr;
    const bool spared = above != nullptr || (restricts && !m_local.sparedAs.empty());
    Judge& judge = m_services.judge;
    const auto* line = m_services.watchesStarts ? std::get_if<CommandLine>(&m_attempt.action) : nullptr;
    m_decision = spared            ? judge.decideByRules(m_attempt)
                 : line != nullptr ? policy::decideBeforeStarts(judge.policy(), {&judge.known()}, *line)
                                   : judge.decide(m_attempt);
    m_generation = m_services.generation;
    m_covered.clear();
    if (spared && m_decision.rule == defaultRule) {
        m_decision.rule = above != nullptr ? "commands.inherited" : m_local.sparedAs;
        m_covered = above != nullptr ? above->name : "";
    } else if (m_decision.verdict == Verdict::Ask) {
        const Clearance* cover = clearances.covering(m_local.lineage, m_decision);
        cover = cover != nullptr ? cover : clearances.redeem(m_local.lineage, m_decision);
        m_covered = cover != nullptr ? cover->name : "";
    }
}

/// One command at a time, since each may wait for the helper. It ends by submitting.
void LocalHearing::findOutlets() {
    constexpr std::size_t mostCommands = 64;
    const bool asks = m_decision.verdict == Verdict::Ask && m_covered.empty();
    const auto* line = std::get_if<CommandLine>(&m_attempt.action);
    while (asks && m_outlets.size() < m_decision.asked.size()) {
        const std::vector<std::string>& words = m_decision.asked[m_outlets.size()].words;
        const auto folder =
            m_outlets.size() < mostCommands
                ? settingsFolder(words, m_local.cwd, line != nullptr ? line->text : std::string_view())
                : std::nullopt;
        if (!folder) {
            m_outlets.emplace_back();
            continue;
        }
        m_inquiry = m_services.helper->inquire(
            Json::object({{"type", "settings"}, {"folder", *folder}}), [this, &words](const Json& settings) {
                m_outlets.push_back(outletsOf(words, settings));
                std::erase_if(m_outlets.back(), [this](const Outlet& outlet) {
                    return m_services.concealer().text(outlet.sentence()) != outlet.sentence();
                });
                if (m_generation != m_services.generation) {
                    m_outlets.clear();
                    decide();
                }
                findOutlets();
            });
        return;
    }
    submit();
}

void LocalHearing::submit() {
    std::vector<std::string> also;
    for (const Outlet& outlet : m_outlets | std::views::join) {
        if (std::ranges::count(also, outlet.sentence()) == 0) {
            also.push_back(outlet.sentence());
        }
    }
    if (!m_outlets.empty() && restrictsByDefault(m_services.judge.policy())) {
        also.emplace_back("The programs that it starts, unless a rule asks about them or denies them.");
    }
    const policy::Decision covered{Verdict::Allow, m_decision.rule};
    rpc::Message message =
        describeLocal(m_attempt.action, m_local.via, m_local.cwd, m_covered.empty() ? m_decision : covered,
                      also, m_services.concealer(m_decision.findings));
    m_summary = message.head["summary"].str();
    if (!m_covered.empty()) {
        message.head.set("covered", m_covered);
    }
    m_id = m_services.daemon->submit(std::move(message), *this);
}

/// Notes what goes with a command that has been let through.
void LocalHearing::clear(const Json& verdict) {
    Clearances& clearances = m_services.clearances;
    const auto* start = std::get_if<ProgramStart>(&m_attempt.action);
    const auto* line = std::get_if<CommandLine>(&m_attempt.action);
    Clearance clearance{"request " + verdict["request"].dump() + ": " + m_summary};
    if (m_decision.verdict == Verdict::Allow) {
        if (start != nullptr && restrictsByDefault(m_services.judge.policy()) && m_local.sparedAs.empty() &&
            m_decision.rule.find("commands.rules[") != std::string::npos && !startsWhatItIsTold(*start)) {
            clearances.open(m_local.lineage.at(0), clearance);
        }
        return;
    }
    // An answer to the run's own policy must not let a shell start what a ceiling's default rules out.
    const auto isShell = [](const policy::AskedCommand& command) {
        return command.words.empty() || startsWhatItIsTold({command.words.front()});
    };
    if (policy::ceilingsRestrictCommands(m_services.judge.policy()) &&
        std::ranges::any_of(m_decision.asked, isShell)) {
        return;
    }
    const bool repeats = line != nullptr && shell::mayRepeat(line->text);
    clearance.rules = m_decision.alsoAsking;
    clearance.rules.push_back(m_decision.rule);
    for (std::size_t index = 0; index < m_outlets.size(); ++index) {
        clearance.delegate = delegateOf(m_decision.asked[index].words);
        // A grant answers with no card, so it opens only what an earlier card has named.
        for (const Outlet& outlet : m_outlets[index]) {
            if (verdict["shown"].boolean() || clearances.seen.contains(outlet.sentence())) {
                clearances.seen.insert(outlet.sentence());
                clearance.outlets.push_back(outlet);
            }
        }
        if (line != nullptr) {
            clearances.issuePass(m_decision.asked[index], repeats, clearance);
            clearance.outlets.clear();
        }
    }
    if (start != nullptr) {
        clearances.open(m_local.lineage.at(0), std::move(clearance));
    }
}

void LocalHearing::onVerdict(const Json& verdict) {
    Ruling ruling{m_id, verdict["audit"].boolean()};
    const bool allow = verdict["allow"].boolean();
    if (!allow || (m_decision.verdict == Verdict::Deny && !ruling.audited)) {
        ruling.refusal = refusalIn(verdict, m_decision);
    } else if (!ruling.audited && m_covered.empty()) {
        clear(verdict);
    }
    ruling.decision = std::move(m_decision);
    std::exchange(m_onRuling, {})(std::move(ruling));
}

void LocalHearing::onPolicy() {
    const policy::Decision before = std::move(m_decision);
    const std::string covered = m_covered;
    decide();
    if (before.verdict != m_decision.verdict || before.rule != m_decision.rule || covered != m_covered ||
        before.alsoAsking != m_decision.alsoAsking || before.asked.size() != m_decision.asked.size()) {
        m_services.daemon->cancel(m_id, "the policy changed");
        m_outlets.clear();
        findOutlets();
    }
}

std::string refusalText(const Failure& refusal) {
    return "nodgate denied this (" + refusal.rule + "): " + refusal.reason +
           (refusal.advice.empty() ? "" : " The user's note: " + refusal.advice);
}

} // namespace nodgate::proxy
