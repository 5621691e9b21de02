#include "core/workspace/history.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <unordered_set>

namespace nodgate::workspace {
namespace {

/// Walks by itself because libgit2 1.5's walker knows nothing of shallow repositories.
class HistoryWalk {
public:
    HistoryWalk(const Source& source, const Patterns& hide, OidSet boundary)
        : m_source(source), m_objects(objectsOf(source.repository)), m_hide(hide),
          m_boundary(std::move(boundary)) {}

    /// Throws where an object is missing.
    std::optional<History> run() {
        std::vector<Oid> pending{*m_source.head};
        while (!pending.empty() && !m_foundHidden) {
            const Oid id = pending.back();
            pending.pop_back();
            if (m_history.objects.insert(id).second) {
                addCommit(id, pending);
            }
        }
        if (m_foundHidden) {
            return std::nullopt;
        }
        addTags();
        return std::move(m_history);
    }

private:
    void addCommit(const Oid& id, std::vector<Oid>& pending) {
        Commit commit;
        check(git_commit_lookup(commit.out(), m_source.repository, &id.raw), "read a commit");
        addTree(git_commit_tree_id(commit), "");
        if (m_boundary.contains(id)) {
            m_history.shallow.push_back(id);
            return;
        }
        for (unsigned i = 0; i < git_commit_parentcount(commit); ++i) {
            pending.emplace_back(git_commit_parent_id(commit, i));
        }
    }

    void addTree(const Oid& id, const std::string& prefix) {
        const bool isNew = m_history.objects.insert(id).second;
        // The same tree may be harmless in one folder and hidden in another.
        if (m_hide.empty() ? !isNew : !m_checked.insert(prefix + std::string(id.bytes())).second) {
            return;
        }
        const Tree tree = lookUpTree(m_source.repository, id);
        for (std::size_t i = 0; i < git_tree_entrycount(tree); ++i) {
            const git_tree_entry* entry = git_tree_entry_byindex(tree, i);
            const git_object_t type = git_tree_entry_type(entry);
            const Oid child = git_tree_entry_id(entry);
            const std::string path = m_hide.empty() ? "" : prefix + git_tree_entry_name(entry);
            m_foundHidden |= m_hide.verdict(path, type != GIT_OBJECT_BLOB).value_or(false);
            if (type == GIT_OBJECT_TREE) {
                addTree(child, path + '/');
            } else if (type == GIT_OBJECT_BLOB && m_history.objects.insert(child).second &&
                       git_odb_exists(m_objects, &child.raw) != 1) {
                throw refused("the repository lacks the object " + child.hex());
            }
        }
    }

    /// Builds take their version from `git describe`.
    void addTags() {
        const auto add = [](const char* name, git_oid* id, void* walk) {
            static_cast<HistoryWalk*>(walk)->addTag(name, id);
            return 0;
        };
        check(git_tag_foreach(m_source.repository, add, this), "list the tags");
    }

    void addTag(const char* name, const Oid& id) {
        Handle<git_tag, git_tag_free> tag;
        const bool annotated = git_tag_lookup(tag.out(), m_source.repository, &id.raw) == 0;
        if (m_history.objects.contains(annotated ? git_tag_target_id(tag) : id)) {
            m_history.objects.insert(id);
            m_history.tags[name] = id;
        }
    }

    const Source& m_source;
    Odb m_objects;
    const Patterns& m_hide;
    OidSet m_boundary;
    History m_history;
    std::unordered_set<std::string> m_checked;
    bool m_foundHidden = false;
};

OidSet shallowCommits(const Source& source) {
    OidSet commits;
    for (const std::string& line : split(readOptionalFile(source.commonFolder / "shallow"), '\n')) {
        if (!line.empty()) {
            commits.insert(Oid::fromHex(line));
        }
    }
    return commits;
}

} // namespace

std::optional<History> readHistory(const Source& source, const Patterns& hide) {
    try {
        return HistoryWalk(source, hide, shallowCommits(source)).run();
    } catch (const Error&) {
        // A partial clone lacks old objects, and this process has no network to fetch them.
    }
    try {
        std::optional<History> history = HistoryWalk(source, hide, {*source.head}).run();
        if (history) {
            history->cut = true;
        }
        return history;
    } catch (const Error& error) {
        throw refused(error.what(), "In a sparse, partial clone run `git sparse-checkout disable`; in any "
                                    "other run `git fsck`.");
    }
}

History readLastCommit(const Source& source) {
    return HistoryWalk(source, {}, {*source.head}).run().value_or(History());
}

} // namespace nodgate::workspace
