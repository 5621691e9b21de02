#pragma once

#include "core/review/trees.h"

namespace nodgate::review {

struct CommitData {
    Oid tree;
    std::vector<Oid> parents;
    std::string author; ///< "Name <email> seconds zone"
    std::string committer;
    std::string encoding;
    std::string message;

    /// Throws where the bytes are no commit. Other headers, such as a signature, are dropped.
    static CommitData parse(std::string_view bytes);
    std::string bytes() const;
    /// Whether `git fsck --strict` takes its author, committer and message.
    bool isWellFormed() const;
    Oid firstParentTree(const ObjectReader& read) const;
};

CommitData readCommit(const ObjectReader& read, const Oid& id);

/// The agent's HEAD at the start; all zeros where there was no commit.
Oid startCommitOf(const Workspace& workspace);
/// The commits from `start` (left out) to `head`, each after its parents. Throws where any of them
/// does not descend from `start`, or there are too many.
std::vector<Oid> commitsBetween(const ObjectReader& read, const Oid& start, const Oid& head);

} // namespace nodgate::review
