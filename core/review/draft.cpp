#include "core/review/draft.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <git2/sys/mempack.h>
#include <git2/sys/repository.h>

#include <algorithm>
#include <set>

namespace nodgate::review {
namespace {

constexpr const char* branchPrefix = "refs/heads/";
constexpr std::size_t maxBranchBytes = 250; // With ".lock" it must fit a file's name.

int copyObject(void** data, std::size_t* size, git_object_t* type, git_odb_backend* backend, git_odb* from,
               const git_oid* id) {
    RawObject object;
    if (const int result = git_odb_read(object.out(), from, id); result != 0) {
        return result;
    }
    *size = git_odb_object_size(object);
    *type = git_odb_object_type(object);
    *data = git_odb_backend_data_alloc(backend, *size + 1);
    if (*data == nullptr) {
        return GIT_ERROR;
    }
    static_cast<char*>(*data)[contentOf(object).copy(static_cast<char*>(*data), *size)] = '\0';
    return 0;
}

std::vector<std::string> conflictsIn(git_index* index) {
    std::set<std::string> paths;
    for (std::size_t i = 0; i < git_index_entrycount(index); ++i) {
        if (const git_index_entry* entry = git_index_get_byindex(index, i);
            git_index_entry_is_conflict(entry) != 0) {
            paths.insert(entry->path);
        }
    }
    return {paths.begin(), paths.end()};
}

} // namespace

Draft::Draft(const Store& store, const Source& user)
    : m_user(user), m_userObjects(objectsOf(user.repository)), m_repository(openBare(store.path())),
      m_objects(objectsOf(m_repository)), m_read(readerOf(m_objects)) {
    const char* action = "set up the landing";
    git_odb_backend* memory = nullptr;
    check(git_mempack_new(&memory), action);
    check(git_odb_add_backend(m_objects, memory, 1000), action);

    m_userView.version = GIT_ODB_BACKEND_VERSION;
    m_userView.objects = m_userObjects;
    m_userView.read = [](void** data, std::size_t* size, git_object_t* type, git_odb_backend* self,
                         const git_oid* id) {
        return copyObject(data, size, type, self, static_cast<ReadOnlyObjects*>(self)->objects, id);
    };
    m_userView.free = [](git_odb_backend*) {};
    check(git_odb_add_alternate(m_objects, &m_userView, 0), action);
}

Oid Draft::add(git_object_t type, std::string_view content) {
    Oid id;
    check(git_odb_write(&id.raw, m_objects, content.data(), content.size(), type), "make a commit");
    return id;
}

Oid Draft::edit(const Oid& tree, const Edits& edits) {
    return applyEdits(
        m_read, [this](git_object_t type, std::string_view content) { return add(type, content); }, tree,
        edits);
}

Draft::Merged Draft::merge(const Oid& ancestor, const Oid& changed, const Oid& onto) {
    if (ancestor == changed || ancestor == onto) {
        return {ancestor == onto ? changed : onto};
    }
    Index index;
    check(git_merge_trees(index.out(), m_repository, lookUpTree(m_repository, ancestor),
                          lookUpTree(m_repository, onto), lookUpTree(m_repository, changed), nullptr),
          "merge");
    Merged merged{.conflicts = conflictsIn(index)};
    if (merged.conflicts.empty()) {
        check(git_index_write_tree_to(&merged.tree.raw, index, m_repository), "merge");
    }
    return merged;
}

void Draft::addMissing(git_packbuilder* pack, const Oid& id) const {
    if (git_odb_exists_ext(m_userObjects, &id.raw, GIT_ODB_LOOKUP_NO_REFRESH) != 1) {
        check(git_packbuilder_insert(pack, &id.raw, nullptr), "pack the branch");
    }
}

void Draft::addNewEntries(git_packbuilder* pack, const Oid& before, const Oid& tree) const {
    addMissing(pack, tree);
    const TreeEntries old = readTree(m_read, before);
    for (const auto& [name, entry] : readTree(m_read, tree)) {
        const Entry* was = findEntry(old, name);
        if (entry.isSubmodule() || (was != nullptr && was->id == entry.id && was->mode == entry.mode)) {
            continue;
        }
        if (entry.mode == GIT_FILEMODE_TREE) {
            addNewEntries(pack, was != nullptr && was->mode == entry.mode ? was->id : emptyTree(), entry.id);
        } else {
            addMissing(pack, entry.id);
        }
    }
}

void Draft::publish(const std::vector<Oid>& commits, const std::string& branch) {
    git_libgit2_opts(GIT_OPT_ENABLE_FSYNC_GITDIR, 1);
    Handle<git_packbuilder, git_packbuilder_free> pack;
    check(git_packbuilder_new(pack.out(), m_repository), "pack the branch");
    for (const Oid& id : commits) {
        const CommitData commit = readCommit(m_read, id);
        addMissing(pack, id);
        addNewEntries(pack, commit.firstParentTree(m_read), commit.tree);
    }
    if (git_packbuilder_object_count(pack) > 0) {
        const fs::path folder = m_user.commonFolder / "objects/pack";
        fs::create_directory(folder);
        check(git_packbuilder_write(pack, folder.c_str(), 0, nullptr, nullptr), "write to your repository");
    }
    // Bare and without settings, it keeps no reflog, so the branch's own file is all that it writes.
    const Repository target = openBare(m_user.commonFolder);
    Config none;
    check(git_config_new(none.out()), "make the branch");
    check(git_repository_set_config(target, none), "make the branch");
    Reference made;
    check(git_reference_create(made.out(), target, (branchPrefix + branch).c_str(), &commits.back().raw, 0,
                               nullptr),
          "make the branch " + revealed(branch));
}

void requireFreeBranch(const Source& user, const std::string& branch) {
    const char* remedy = "Choose another name for the branch.";
    const std::string shown = '"' + elided(revealed(branch), 120) + '"';
    const auto isControl = [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; };
    int valid = 0;
    if (branch.size() > maxBranchBytes) {
        throw refused("the branch's name is longer than the limit of " + std::to_string(maxBranchBytes) +
                          " bytes",
                      remedy);
    }
    if (std::ranges::any_of(branch, isControl) || git_branch_name_is_valid(&valid, branch.c_str()) != 0 ||
        valid == 0 || branch.starts_with('/') || branch.find("//") != std::string::npos) {
        throw refused(shown + " is not a valid name for a branch", remedy);
    }
    std::vector<std::string> taken{user.branch}; // HEAD's counts even before its first commit.
    const auto collect = [](const char* name, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(name);
        return 0;
    };
    check(git_reference_foreach_glob(user.repository, "refs/heads/*", collect, &taken), "list the branches");
    const std::string wanted = branchPrefix + branch;
    for (const std::string& name : taken) {
        if (name == wanted) {
            throw refused("the branch " + shown + " already exists", remedy);
        }
        if (name.starts_with(wanted + '/') || wanted.starts_with(name + '/')) {
            throw refused("git cannot keep a branch " + shown + " beside " + revealed(name), remedy);
        }
    }
}

Access landingAccess(const Source& user, bool dryRun) {
    Access access{{user.gitFolder, user.commonFolder}};
    access.read.insert(access.read.end(), user.objectFolders.begin(), user.objectFolders.end());
    for (const fs::path& folder : {user.commonFolder / "objects/pack", user.commonFolder / "refs/heads"}) {
        if (!dryRun) {
            access.write.push_back(fs::exists(folder) ? folder : folder.parent_path());
        }
    }
    return access;
}

} // namespace nodgate::review
