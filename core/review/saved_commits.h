#pragma once

#include "core/review/agent_repository.h"
#include "core/workspace/store.h"

namespace nodgate::review {

/// The agent's commits that go with a snapshot.
struct SavedCommits {
    Oid head;            ///< All zeros where there are none in the store.
    std::string problem; ///< Why they could not be saved, if they could not.

    bool operator==(const SavedCommits&) const = default;
};

/// Copies into the store what replaying the agent's commits will read. Whatever is wrong with the
/// agent's repository becomes the `problem`: a snapshot must not depend on it.
SavedCommits saveCommits(const Workspace& workspace, const GitFolders& folders, const Store& store);

void setCommitsOf(const Store& store, const Oid& tree, const SavedCommits& commits);
SavedCommits commitsOf(const Store& store, const Oid& tree);

/// A rewind leaves the agent's HEAD where it is. Until that moves, snapshots go with the commits of
/// `tree`, so that work which was rewound does not land as history.
void noteRewind(const Workspace& workspace, const GitFolders& folders, const Store& store, const Oid& tree);

/// Sentences that name stashes and branches which would be lost with a private clone.
std::vector<std::string> findOtherWork(const Workspace& workspace);

} // namespace nodgate::review
