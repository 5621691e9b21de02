#pragma once

#include "core/drafting/history.h"
#include "core/policy/policy.h"

namespace nodgate::drafting {

struct Replayed {
    Verdict verdict = Verdict::Deny;
    std::string rule;
    std::string gap; ///< Why the receipts do not suffice to be sure of it; empty where they do.
};

/// What `next` would have made of a decision. `old` is the run's policy, which tells what its
/// inspection did not look for.
Replayed replay(const Recorded& recorded, const policy::Policy& old, const policy::Policy& next);

} // namespace nodgate::drafting
