// Which containers an agent may see, and which commands it may run there.

#include "core/injection/injection.h"
#include "core/policy/command_match.h"
#include "core/policy/containers.h"
#include "core/policy/judgement.h"
#include "core/policy/matching.h"
#include "core/policy/rules.h"
#include "core/shell/programs.h"

namespace nodgate::policy {
namespace {

constexpr std::size_t mostContainerWords = 256;
constexpr std::size_t longestContainerCommand = 16 << 10;

std::optional<Decision> refuseContainer(const Containers& containers, const ContainerCall& call) {
    const std::string& name = call.container;
    if (containers.names.empty()) {
        return Decision{Verdict::Deny, "containers.names",
                        "The policy lists no containers. Do without them, or ask the user to change it."};
    }
    if (call.kind == ContainerCall::Kind::List) {
        return std::nullopt;
    }
    if (!isContainerName(name)) {
        return Decision{Verdict::Deny, "unparsed", "That is not the name of a container."};
    }
    if (toLower(name).starts_with("nodgate-")) {
        return Decision{Verdict::Deny, "containers.own",
                        "The containers of nodgate's runs are out of reach."};
    }
    if (!nameMatches(containers.names, name, Verdict::Allow) ||
        nameMatches(containers.hide, name, Verdict::Deny)) {
        return Decision{Verdict::Deny, "containers.names",
                        "The policy does not list this container. Do without it, or ask the user to change "
                        "the policy."};
    }
    if (!call.obstacle.empty()) {
        return Decision{Verdict::Deny, "containers.engine", call.obstacle};
    }
    return std::nullopt;
}

/// Empty where the command can be handed to the engine as it is.
std::string faultOfCommand(const ContainerCall& call) {
    const std::string whole = join(call.arguments, " ") + call.workdir;
    if (call.arguments.empty() || call.arguments[0].empty() || call.arguments[0].starts_with('-')) {
        return "The command does not begin with a program.";
    }
    if (call.arguments.size() > mostContainerWords || whole.size() > longestContainerCommand) {
        return "The command has more than 256 words or 16 KiB.";
    }
    if (whole.find('\0') != std::string::npos) {
        return "The command holds a NUL character.";
    }
    return call.workdir.starts_with('/') ? "" : "The working folder is not an absolute path.";
}

/// `needsRule` is false for what another invocation stands for, which only a restriction concerns.
void ruleOnStart(const Containers& containers, const std::string& container, const shell::Invocation& start,
                 bool needsRule, Judgement& judgement) {
    const Verdict fallback = containers.fallback.value_or(Verdict::Deny);
    const std::string subject = "this use of \"" + revealed(elided(start.name, 64)) + "\" in " + container;
    const ContainerRule* strictest = nullptr;
    for (const ContainerRule& rule : containers.rules) {
        if (!rule.containers.empty() && !nameMatches(rule.containers, container, rule.verdict)) {
            continue;
        }
        if (rule.verdict != Verdict::Allow && restricts(rule.match, start) != Firing::No) {
            judgement.addRuling(ruling(&rule, "containers", fallback, subject));
            keepStrictest(strictest, rule);
        } else if (rule.verdict == Verdict::Allow && permits(rule.match, start) &&
                   (!rule.exact || matchWords(rule.match).size() == start.words.size())) {
            keepStrictest(strictest, rule);
        }
    }
    if (needsRule && (strictest == nullptr || strictest->verdict == Verdict::Allow)) {
        judgement.addRuling(ruling(strictest, "containers", fallback, subject));
    }
    if (!start.doubt.empty()) {
        judgement.addRuling(
            {fallback, "unparsed", "The command holds " + start.doubt + ". Write it out plainly."});
    }
}

void ruleOnCommand(const Containers& containers, const ContainerCall& call, Judgement& judgement) {
    if (const std::string fault = faultOfCommand(call); !fault.empty()) {
        judgement.addRuling({Verdict::Deny, "unparsed", fault});
        return;
    }
    // A first word in quotes is a program, even where it reads like a keyword or an assignment.
    std::string line = shellQuoted(call.arguments[0]) + " ";
    line += commandText({call.arguments.begin() + 1, call.arguments.end()});
    const std::vector<shell::Invocation> starts = shell::invocationsOf(line);
    if (std::ranges::any_of(starts, [](const shell::Invocation& start) {
            return shell::isShell(start.name) || start.name == "pwsh";
        })) {
        judgement.addRuling({Verdict::Deny, "containers.shell",
                             "No shell runs through the gateway. Give one program and its arguments."});
        return;
    }
    // A wrapper needs a rule as well as what it runs, since `env` by itself prints secrets.
    for (const shell::Invocation& start : starts) {
        ruleOnStart(containers, call.container, start, &start == starts.data() || !start.incidental,
                    judgement);
    }
    if (starts.empty()) {
        judgement.addRuling({Verdict::Deny, "unparsed", "The command does not begin with a program."});
    }
    if (std::optional<Decision> blocked = applyBlockedPaths(containers, call)) {
        judgement.addRuling(std::move(*blocked));
    }
}

} // namespace

bool isContainerName(std::string_view name) {
    constexpr std::string_view marks = "_.-";
    return !name.empty() && name.size() <= 255 && marks.find(name.front()) == std::string_view::npos &&
           std::ranges::all_of(name, [marks](char c) {
               return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                      marks.find(c) != std::string_view::npos;
           });
}

std::string commandText(const std::vector<std::string>& arguments) {
    std::vector<std::string> words;
    for (const std::string& word : arguments) {
        const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
            return std::isalnum(c) != 0 ||
                   std::string_view("_-./:=,+@%").find(char(c)) != std::string_view::npos;
        });
        words.push_back(plain ? word : shellQuoted(word));
    }
    return join(words, " ");
}

Decision decideOnContainer(const Policy& policy, const Context& context, const ContainerCall& call) {
    if (std::optional<Decision> refusal = refuseContainer(policy.containers, call)) {
        return std::move(*refusal);
    }
    Judgement judgement(policy, context, "");
    if (call.kind != ContainerCall::Kind::Exec || call.output) {
        judgement.addRuling({Verdict::Allow, "containers.names", "The policy lists it."});
    } else {
        ruleOnCommand(policy.containers, call, judgement);
        // The container may have a network, so a command can carry a secret out.
        judgement.markOutgoing();
        if (judgement.seeksSecrets()) {
            const Json words = Json::strings(call.arguments).push(call.workdir);
            judgement.weigh(inspect::scanJson(words, "command", judgement.scanOptions()), Way::Sent);
        }
    }
    if (call.output && judgement.seeksInjection()) {
        judgement.weigh(injection::scanText(*call.output, "output"), Way::Received);
    }
    return judgement.finish();
}

} // namespace nodgate::policy
