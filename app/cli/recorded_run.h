#pragma once

#include "core/drafting/draft.h"
#include "core/drafting/history.h"

namespace nodgate::cli {

/// What the daemon has stored of a run's decisions.
struct RecordedRun {
    drafting::History history;
    policy::Policy policy; ///< The last that was in force.
    bool sealed = false;

    static RecordedRun fetch(const std::string& run);
};

/// The policy on standard output, and the notes on standard error.
void printDraft(const drafting::Draft& draft);

} // namespace nodgate::cli
