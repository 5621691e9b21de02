#pragma once

#include "core/identity/identity.h"
#include "core/policy/ceiling.h"

// Inline, so that only those who decide link the policy library, and a verifier need not.
namespace nodgate::identity {

/// Puts the ceiling of the identity, and of each one above it, over the policy.
inline void addCeilingsOf(const Identity& identity, policy::Policy& policy) {
    for (const Papers& papers : identity.chain) {
        if (!papers.ceiling.empty()) {
            policy::addCeiling(policy, papers.name(), policy::parse(papers.ceiling, "/ceiling.yaml"));
        }
    }
}

} // namespace nodgate::identity
