#include "core/base/text.h"
#include "core/policy/policy.h"
#include "core/shell/shell.h"
#include "core/yaml/yaml.h"

#include <algorithm>
#include <unistd.h>

namespace nodgate::policy {

std::vector<std::string> warnings(const Policy& policy) {
    std::vector<std::string> all;
    for (const CommandRule& rule : policy.commands.rules) {
        if (std::ranges::any_of(split(rule.match, ' '), [](const std::string& word) {
                return shell::isOneOf(word, "| || && ; > >> <");
            })) {
            all.push_back(rule.id + ": `match` names one program and its words, so a pipe, chain or redirect "
                                    "in it matches nothing. Give each program a rule.");
        }
    }
    // No error, since it may be meant, and a policy that has loaded once must always load.
    for (const std::string& line : split(canonicalText(policy), '\n')) {
        if (const auto slip = yaml::slipIn(line)) {
            all.push_back(yaml::cited(trimmed(line)) + " holds " + slip->name +
                          ", which matches only itself. " + slip->remedy);
        }
    }
    if (policy.containers.names.empty() && policy.containers.isSet()) {
        all.emplace_back(
            "containers: `names` lists none, so the gateway is closed and its rules allow nothing.");
    }
    if (policy.mode == Mode::Audit) {
        all.emplace_back(
            "mode is audit: what the policy would ask about or deny is recorded and let through.");
    }
    for (const std::string& file : policy.network.trust) {
        if (::access(file.c_str(), R_OK) != 0) {
            all.push_back("network.trust: cannot read " + file + ". No run starts until it is there.");
        }
    }
    return all;
}

} // namespace nodgate::policy
