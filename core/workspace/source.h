#pragma once

#include "core/workspace/git.h"

#include <optional>
#include <vector>

namespace nodgate::workspace {

struct ChangedPath {
    std::string path;
    unsigned status; ///< Flags of git_status_t.
};

enum class Untracked { Folders, EveryFile };

/// The user's repository. Nothing may be written through it: even to store an object that it has
/// already would touch that object's file.
struct Source {
    Repository repository;
    fs::path top; ///< The work tree, or the repository itself where it is bare.
    fs::path gitFolder;
    fs::path commonFolder;               ///< Differs from gitFolder in a linked worktree.
    std::vector<fs::path> objectFolders; ///< Its own, then its alternates.
    std::optional<Oid> head;             ///< Nothing before the first commit.
    std::string branch;                  ///< "refs/heads/..."; empty where HEAD is detached.

    std::string userName;
    std::string userEmail;
    std::string originUrl; ///< With no credentials.
    std::string autoCrlf;
    fs::path globalIgnoreFile;
    fs::path globalAttributesFile;

    /// The repository that holds `folder`, if there is one. Reads the user's settings too, since
    /// they may include files from anywhere and so are out of a confined process's reach.
    static std::optional<Source> find(const fs::path& folder);

    bool isBare() const { return git_repository_is_bare(repository) != 0; }
    /// All that later calls read.
    std::vector<std::string> paths() const;
    Oid headTree() const;
    /// Changed and untracked paths; nothing where libgit2 cannot tell.
    std::optional<std::vector<ChangedPath>> changedPaths(Untracked untracked) const;
    /// The ignore rules that lie outside the work tree.
    std::string ignoreRules() const;
};

/// One of git's small optional files; empty where it is missing or unreadable.
std::string readOptionalFile(const fs::path& path);

/// A remote's address. A token may stand as the password, as the user name or in the query. Only SSH needs a
/// user.
std::string withoutCredentials(const std::string& url);

} // namespace nodgate::workspace
