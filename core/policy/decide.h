#pragma once

#include "core/model/action.h"
#include "core/policy/policy.h"

namespace nodgate::policy {

struct Decision {
    Verdict verdict = Verdict::Deny;
    std::string rule;   ///< A rule's id, "network.default", "network.private" or "unparsed".
    std::string reason; ///< Why, in a sentence that an agent can act on.
    /// Where to connect instead of the URL's host, from `network.resolve`.
    std::optional<Endpoint> route;
    /// The policy lists this destination, so it may turn out to be a private address. Where this
    /// is false, whoever resolves the name must refuse private addresses.
    bool privateListed = false;
};

/// The one decision procedure, for live runs and for `nodgate check`. It is pure: no socket, no
/// name lookup, no memory. Of the rules that match, the strictest wins.
Decision decide(const Policy& policy, const Action& action);

/// Whether a canonical host matches "name", "*.suffix" or "*".
bool hostMatches(std::string_view pattern, std::string_view host);

} // namespace nodgate::policy
