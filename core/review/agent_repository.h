#pragma once

#include "core/review/agent_objects.h"

namespace nodgate::review {

/// Where the agent's git keeps its data. Both are empty for a private clone, whose .git counts
/// only as a real folder at the top of its tree.
struct GitFolders {
    fs::path own;    ///< With HEAD and the index.
    fs::path common; ///< With objects and branches.

    static GitFolders of(const Workspace& workspace);
    /// The work tree and these.
    std::vector<std::string> readableWith(const fs::path& root) const;
};

/// An agent's repository as plain, hostile files: no settings, symlinks or alternates.
class AgentRepository {
public:
    /// Throws where there is no such repository.
    AgentRepository(const Workspace& workspace, const GitFolders& folders);

    /// All zeros on a branch with no commit.
    Oid head() const;
    /// What a name such as "refs/stash" stands for; all zeros where it is absent.
    Oid reference(const std::string& name) const;
    /// By their short names.
    std::map<std::string, Oid> branches() const;
    /// The commits that HEAD stood on, by their ids, each time it was checked out to somewhere else.
    std::map<std::string, Oid> departures() const;
    std::string read(const Oid& id, git_object_t type) { return m_objects.read(id, type); }

private:
    std::map<std::string, Oid> packedReferences(const std::string& prefix) const;

    Folder m_own;
    Folder m_common;
    AgentObjects m_objects;
};

} // namespace nodgate::review
