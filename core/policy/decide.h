#pragma once

#include "core/model/action.h"
#include "core/model/finding.h"
#include "core/policy/policy.h"

namespace nodgate::inspect {
class Known;
} // namespace nodgate::inspect

namespace nodgate::policy {

struct Memory;

/// What a decision depends on besides the policy and the action. The caller owns all of it.
struct Context {
    const inspect::Known* known = nullptr; ///< The user's secret values, and the canaries.
    /// What earlier actions left behind (memory.h); decide() adds to it. With none, an action
    /// stands alone.
    Memory* memory = nullptr;
    /// The threat level is raised: only model providers and plain reads of named hosts pass unasked.
    bool narrowed = false;
};

/// The rule that refuses private destinations. Neither an answer nor audit mode overrides it.
constexpr std::string_view privateRule = "network.private";

struct AskedCommand {
    /// From the program's bare name, as far as they are known before it runs.
    std::vector<std::string> words;
    bool whole = true; ///< False where more words follow that only the shell will know.
    /// What a lasting grant would allow, such as "git push": never a heredoc, a secret or a script.
    /// Empty where only this one command can be allowed.
    std::string match;
};

struct Decision {
    Verdict verdict = Verdict::Deny;
    /// A rule's id, "SECTION.default", "inspect.KEY", "network.private", "threat.narrow" or "unparsed".
    std::string rule;
    std::string reason; ///< Why, in a sentence that an agent can act on.
    /// Where to connect instead of the URL's host, from `network.resolve`.
    std::optional<Endpoint> route;
    /// The policy lists this destination, so it may turn out to be a private address. Where this
    /// is false, whoever resolves the name must refuse private addresses.
    bool privateListed = false;
    std::vector<Finding> findings; ///< Also where the verdict is allow: those are warnings.
    /// What to send to a model's provider instead of the action: the same kind, without its secrets.
    std::optional<Action> redacted;
    /// What was taken out. A conversation repeats these in every request, so they are not warnings.
    std::vector<Finding> redactions;
    /// For a command that asks: each simple command in it that does, without its wrappers.
    std::vector<AskedCommand> asked;
    /// Further rules that ask, so that a grant for `rule` does not answer them unseen.
    std::vector<std::string> alsoAsking;
};

/// The one decision procedure, for live runs, `nodgate check` and replay. It is pure: no socket, no
/// name lookup, no clock, and no memory but the context's. The strictest verdict wins.
Decision decide(const Policy& policy, const Context& context, const Action& action);
Decision decide(const Policy& policy, const Action& action);
/// What decide() makes of findings in a response from `host`, for one that is scanned as it streams.
Decision decideOnReceived(const Policy& policy, std::string_view host, const std::vector<Finding>& findings);

/// Whether a canonical host matches "name", "?.suffix" (one label), "*.suffix" (any depth) or "*".
bool hostMatches(std::string_view pattern, std::string_view host);
bool anyHostMatches(const std::vector<std::string>& patterns, std::string_view host);
/// Whether the host is a known model provider, or listed under `network.providers`.
bool isProvider(const Network& network, std::string_view host);
/// Whether a rule with `protocol: postgres` covers the endpoint, whatever its verdict.
bool isDatabase(const Network& network, const Endpoint& endpoint);

} // namespace nodgate::policy
