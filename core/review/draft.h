#pragma once

#include "core/review/commits.h"
#include "core/workspace/source.h"
#include "core/workspace/store.h"

#include <git2/sys/odb_backend.h>

namespace nodgate::review {

/// Where a branch is put together. It reads the store's objects and the user's, and keeps new ones
/// in memory until publish(), so a refusal or a dry run leaves no trace.
class Draft {
public:
    Draft(const Store& store, const Source& user);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;

    const Source& user() const { return m_user; }
    const ObjectReader& reader() const { return m_read; }
    Oid add(git_object_t type, std::string_view content);
    Oid edit(const Oid& tree, const Edits& edits);

    struct Merged {
        Oid tree;
        std::vector<std::string> conflicts;
    };
    /// `onto` with the changes from `ancestor` to `changed`.
    Merged merge(const Oid& ancestor, const Oid& changed, const Oid& onto);

    /// Gives the user's repository what it lacks of these commits, as one pack, and then the branch.
    void publish(const std::vector<Oid>& commits, const std::string& branch);

private:
    /// libgit2 touches an alternate's file when it is told to store the same object. This view of
    /// the user's objects has no way to.
    struct ReadOnlyObjects : git_odb_backend {
        git_odb* objects;
    };

    void addMissing(git_packbuilder* pack, const Oid& id) const;
    void addNewEntries(git_packbuilder* pack, const Oid& before, const Oid& tree) const;

    const Source& m_user;
    Odb m_userObjects;
    ReadOnlyObjects m_userView{};
    Repository m_repository;
    Odb m_objects;
    ObjectReader m_read;
};

/// Throws unless a new branch can take this name.
void requireFreeBranch(const Source& user, const std::string& branch);
/// What landing reads and, unless it is a dry run, writes in the user's repository.
Access landingAccess(const Source& user, bool dryRun);

} // namespace nodgate::review
