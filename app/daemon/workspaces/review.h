#pragma once

#include "app/daemon/run/run.h"

/// What a user does with a run's work: docs/review.md. Call each in one of the run's turns.
namespace nodgate::server {

/// Remembers the tree whose diff the user was shown, so that landing can bind to it.
void noteReviewed(Run& run, const std::string& tree);

/// Takes the params of run.land. `done` gets `{branch, tree, landed: [{repo, commit, commits}], warnings}`.
void land(Run& run, const Json& params, const std::string& by,
          const std::function<void(const Failure&, const Json&)>& done);

/// `done` gets `{undo, warnings}`, where `undo` is the checkpoint of the state before.
void rewind(Run& run, const std::string& checkpoint, const std::string& by,
            const std::function<void(const Failure&, const Json&)>& done);

bool wasRewound(Run& run);

/// Whether a branch was made of all of `tree`.
bool isLanded(const Json& record, const std::string& tree);
/// `done` gets a failure where removing this finished run could lose work that no branch holds.
void findUnlanded(Run& run, const Outcome& done);

/// Removes a finished run, and what it has left on a far machine. Without `force`, not where that would lose
/// work which no branch holds.
void removeEnded(Run& run, bool force, const runtime::Environment& environment, const std::string& by,
                 const Outcome& done);

} // namespace nodgate::server
