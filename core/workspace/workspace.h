#pragma once

#include "core/base/files.h"
#include "core/base/json.h"

#include <functional>
#include <optional>

/// The tree that an agent works in, and what it changed there: docs/workspaces.md.
namespace nodgate::workspace {

enum class Mode { Clone, InPlace, Worktree };

/// Reads "clone", "in_place" or "worktree"; throws for anything else.
Mode parseMode(std::string_view name);

struct Workspace {
    Mode mode = Mode::Clone;
    fs::path root;         ///< The agent's tree.
    fs::path subdirectory; ///< Where the source lies in it; empty at the top.
    fs::path repo;         ///< The user's tree.
    fs::path store;        ///< The host-only repository; empty where changes are not recorded.
    std::string base;      ///< The user's HEAD at the start; empty where there was no commit.
    std::string baseTree;  ///< The tree in the store that a diff starts from.
    /// The tree of `base` less hidden files, in the store; empty in place. Where it differs from
    /// `baseTree`, the difference is the user's uncommitted work, which belongs under the run's.
    std::string headTree;
    /// The agent's HEAD at the start: `base`, or a fresh commit of `headTree` where the history is
    /// withheld. The user's uncommitted work is uncommitted in the agent's tree too.
    std::string startCommit;
    /// The files that a fork began with, as a tree in the store; empty for any other run.
    std::string forkTree;
    /// A linked worktree's own folder in the user's repository, .git/worktrees/NAME, which holds
    /// its detached HEAD and its index. Removal must delete it; nothing else was made there.
    fs::path worktree;
    std::vector<std::string> hide;
    std::vector<std::string> warnings;

    Json toJson() const;
    static Workspace fromJson(const Json& json);
};

struct Fork {
    Workspace workspace;
    std::string tree; ///< In that workspace's store.
};

struct Request {
    fs::path source; ///< Any folder in the user's repository. A fork takes its parent's.
    Mode mode = Mode::Clone;
    fs::path directory; ///< The run's own folder.
    std::vector<std::string> hide;
    fs::path state;  ///< A folder that no snapshot may enter, should it lie in the user's tree.
    std::string run; ///< Names a worktree.
    bool uncommitted = false;
    std::vector<std::string> copy; ///< Patterns of ignored files to copy in.
    std::optional<Fork> fork;

    static Request fromJson(const Json& job);
};

/// Visible files that the user may want hidden.
struct Exposure {
    struct File {
        std::string path;
        std::string reason;
    };

    std::vector<File> exposed;
    std::vector<std::string> fix; ///< Patterns for files.hide that cover them.
    std::vector<std::string> warnings;

    Json toJson() const;
};

struct Prepared {
    Workspace workspace;
    Exposure exposure;
};

/// All that a job needs of the file system from then on.
struct Access {
    std::vector<std::string> read;
    std::vector<std::string> write;
};
/// A job calls this once, before it reads a work tree or an object.
using Confine = std::function<void(const Access&)>;

// Both jobs change libgit2's global settings, so a process does one of them, once.

/// Throws a cannot-start Error, and then leaves nothing in the run's folder.
Prepared prepare(const Request& request, const Confine& confine);
/// What prepare() would expose. It writes nothing.
Exposure preflight(const Request& request, const Confine& confine);

} // namespace nodgate::workspace
