#pragma once

#include "core/workspace/workspace.h"

/// What becomes of an agent's work: diff, checkpoint, restore, land and remove. See docs/review.md.
/// Each job changes libgit2's global settings and confines its process, so a process does one, once.
namespace nodgate::review {

// This library is the second half of that one, and speaks in its terms throughout.
using namespace workspace;

/// A reason to read a changed file with care.
struct Flag {
    std::string kind; ///< executes or secret
    std::string reason;
};

struct ChangedFile {
    std::string path;
    std::string oldPath; ///< Empty unless it was renamed.
    std::string status;  ///< added, modified, deleted or renamed
    std::size_t added = 0;
    std::size_t removed = 0;
    bool binary = false;
    std::string oldMode; ///< In octal; empty on the side where the file is absent.
    std::string mode;
    std::vector<Flag> flags;
};

struct Changes {
    std::string tree;
    std::vector<ChangedFile> files;
    std::string patch;
    std::vector<std::string> warnings; ///< What the patch leaves out, and why.
};

struct DiffRequest {
    std::string tree;   ///< Empty for the work tree as it stands.
    std::string prefix; ///< Goes before every path.
};

struct Checkpoint {
    std::string tree; ///< Empty where the workspace records no changes.
    std::size_t changedFiles = 0;
    std::vector<std::string> otherWork; ///< Sentences that name what no snapshot holds.
    std::vector<std::string> warnings;
    std::vector<std::string> touched; ///< The paths that differ from the tree `since`.
};

struct Restored {
    std::size_t changedFiles = 0;
    std::string previousTree; ///< Restoring this undoes it.
    std::vector<std::string> warnings;
};

struct LandRequest {
    std::string tree;
    std::string branch;
    std::vector<std::string> files; ///< Empty for all.
    bool squash = false;
    std::string message;
    std::string onto; ///< A revision; empty for the commit that the run started from.
    bool dryRun = false;
    std::int64_t timeMs = 0;
    std::string expectedCommit; ///< A dry run's result; any other is refused.
};

struct Landed {
    std::string commit;
    std::size_t commits = 0; ///< How many are new on the branch.
    std::vector<std::string> warnings;
};

struct RemoveRequest {
    fs::path directory;
    std::vector<Workspace> workspaces;
    bool keepStore = false;
};

Changes diff(const Workspace& workspace, const DiffRequest& request, const Confine& confine);
/// In the process that prepared the workspace: syncs the store as a checkpoint of the base would.
void settle(const Workspace& workspace);
/// `since` is a stored tree, or empty.
Checkpoint checkpoint(const Workspace& workspace, const std::string& since, const Confine& confine);
Restored restore(const Workspace& workspace, const std::string& tree, const Confine& confine);
Landed land(const Workspace& workspace, const LandRequest& request, const Confine& confine);
void remove(const RemoveRequest& request, const Confine& confine);

} // namespace nodgate::review
