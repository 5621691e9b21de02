#pragma once

#include "core/drafting/draft.h"
#include "core/drafting/history.h"

namespace nodgate::drafting {

/// The least policy under which what went ahead in a run passes unasked. `old` is the run's policy.
Draft suggest(const History& history, const policy::Policy& old);

} // namespace nodgate::drafting
