#include "core/base/clock.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/review/chosen_files.h"
#include "core/review/overlay.h"
#include "core/review/saved_commits.h"
#include "core/review/snapshots.h"
#include "core/workspace/notes.h"

#include <unordered_map>

namespace nodgate::review {
namespace {

std::string identityPart(std::string text, const char* fallback) {
    std::erase_if(text, [](unsigned char byte) { return byte < 0x20 || byte == '<' || byte == '>'; });
    return trimmed(text).empty() ? fallback : std::string(trimmed(text));
}

std::string commitMessage(std::string text, const char* fallback) {
    std::erase(text, '\0');
    return (trimmed(text).empty() ? fallback : std::string(trimmed(text))) + '\n';
}

/// A commit of the new branch, or the one under it. All zeros where the repository has none.
struct Tip {
    Oid commit;
    Oid tree = emptyTree();
    Oid unmoved = emptyTree(); ///< Its tree as it would be without `onto`.
};

Tip tipAt(const Source& user, const std::string& revision, const Error& missing) {
    Handle<git_object, git_object_free> object, commit;
    if (revision.find('\0') != std::string::npos ||
        git_revparse_single(object.out(), user.repository, revision.c_str()) != 0 ||
        git_object_peel(commit.out(), object, GIT_OBJECT_COMMIT) != 0) {
        throw Error(missing);
    }
    const Oid tree = git_commit_tree_id(reinterpret_cast<git_commit*>(static_cast<git_object*>(commit)));
    return {git_object_id(commit), tree, tree};
}

Tip baseOf(const Workspace& workspace, const Source& user) {
    return workspace.base.empty()
               ? Tip()
               : tipAt(user, workspace.base,
                       refused(
                           "your repository no longer has " + workspace.base + ", which the run started from",
                           "Fetch that commit, or apply the patch from `nodgate diff` with `git apply`."));
}

class Landing {
public:
    Landing(const Workspace& workspace, const LandRequest& request, const Source& user, const Store& store)
        : m_workspace(workspace), m_request(request), m_user(user), m_store(store),
          m_tree(storedTree(store.objects(), request.tree)), m_draft(store, user), m_read(m_draft.reader()),
          m_base(baseOf(workspace, user)), m_overlay(workspace, store, m_draft, m_base.tree) {}

    Landed run() {
        requireFreeBranch(m_user, m_request.branch);
        const Edits work = reviewedEdits();
        m_start = commitStart();
        const Tip goal = moved(m_draft.edit(m_start.unmoved, work));
        if (goal.tree == m_start.tree) {
            throw refused("there is nothing to land: " +
                              (work.empty() ? "the run changed no file that can land"
                                            : "those changes are in " + shownOnto() + " already"),
                          "See the run's changes with `nodgate diff`.");
        }
        Tip tip = carryOrExplain(work);
        if (tip.tree != goal.tree) {
            const bool rest = tip.commit != m_start.commit;
            tip = commitOwn(goal, tip,
                            commitMessage(m_request.message, rest ? "Add the agent's uncommitted work"
                                                                  : "Add the agent's work"));
        }
        if (!m_request.expectedCommit.empty() && m_request.expectedCommit != tip.commit.hex()) {
            throw refused("the run or your repository changed during the landing", "Land it again.");
        }
        if (!m_request.dryRun) {
            m_draft.publish(m_commits, m_request.branch);
        }
        return {tip.commit.hex(), m_commits.size(), std::move(m_warnings)};
    }

private:
    std::string shownOnto() const { return elided(revealed(m_request.onto), 120); }

    void warn(const std::string& lead, const std::vector<std::string>& paths) {
        if (!paths.empty()) {
            m_warnings.push_back(lead + ": " + namePaths(paths) + '.');
        }
    }

    /// Returns the paths that it takes out; throws where one that stays is unfit for a commit.
    std::vector<std::string> vet(Edits& edits) const {
        std::vector<std::string> dropped = m_overlay.screen(edits);
        for (const auto& [path, entry] : edits) {
            if (entry && !entry->isSubmodule()) {
                m_read(entry->id, GIT_OBJECT_BLOB); // A commit may name anything as a file.
                requireHarmlessContent(m_read, path, *entry);
            }
        }
        return dropped;
    }

    Edits reviewedEdits() {
        const Oid from = Oid::fromHex(m_workspace.baseTree);
        Edits edits = m_request.files.empty() ? differences(m_read, from, m_tree)
                                              : chooseFiles(m_store, from, m_tree, m_request.files);
        warn("Not landed, since the path is hidden, in a submodule or reserved by git", vet(edits));
        warn("Landed as they are, without the filter (such as LFS) that their attributes name",
             m_overlay.filtered(pathsOf(edits)));
        return edits;
    }

    /// The commit under the run's work: the base or `onto`, and on it what the user had not committed.
    Tip commitStart() {
        Tip under = m_base;
        if (!m_request.onto.empty()) {
            under = tipAt(m_user, m_request.onto,
                          refused("your repository has no commit \"" + shownOnto() + '"',
                                  "Give --onto a branch, a tag or a commit's id."));
        }
        under.unmoved = m_draft.edit(m_base.tree, m_overlay.uncommitted());
        const Draft::Merged start = m_draft.merge(m_base.tree, under.unmoved, under.tree);
        warn("What you had not committed at the run's start is left out, since it conflicts with " +
                 shownOnto(),
             start.conflicts);
        if (!start.conflicts.empty() || start.tree == under.tree) {
            return under;
        }
        warn("The first commit holds what you had not committed at the run's start",
             pathsOf(differences(m_read, under.tree, start.tree)));
        return commitOwn({{}, start.tree, under.unmoved}, under,
                         "Add what was uncommitted when the run started\n");
    }

    /// The changes from the run's start to `tree`, made on the commit under the work.
    Tip moved(const Oid& tree) {
        const Draft::Merged merged = m_draft.merge(m_start.unmoved, tree, m_start.tree);
        if (!merged.conflicts.empty()) {
            std::vector<std::string> names(merged.conflicts.begin(),
                                           merged.conflicts.begin() +
                                               std::min<std::ptrdiff_t>(std::ssize(merged.conflicts), 20));
            const std::size_t more = merged.conflicts.size() - names.size();
            throw refused("the work conflicts with " + shownOnto() + " in " + revealed(join(names, ", ")) +
                              (more > 0 ? " and " + std::to_string(more) + " more" : ""),
                          "Nothing was changed. Land without --onto and merge the branch with git, or choose "
                          "other files.");
        }
        return {{}, merged.tree, tree};
    }

    Tip commitOwn(Tip tip, const Tip& parent, std::string message) {
        const std::int64_t timeMs = m_request.timeMs > 0 ? m_request.timeMs : nowMs();
        const std::string who = identityPart(m_user.userName, "nodgate") + " <" +
                                identityPart(m_user.userEmail, "nodgate@localhost") + "> " +
                                std::to_string(timeMs / 1000) + " +0000";
        CommitData commit{tip.tree, {parent.commit}, who, who, "", std::move(message)};
        std::erase(commit.parents, Oid());
        tip.commit = m_commits.emplace_back(m_draft.add(GIT_OBJECT_COMMIT, commit.bytes()));
        return tip;
    }

    /// The last of the agent's commits on the branch; the start where there are to be none.
    Tip carryOrExplain(const Edits& work) {
        const SavedCommits saved = commitsOf(m_store, m_tree);
        if (m_request.squash || saved == SavedCommits()) {
            return m_start;
        }
        std::string problem = saved.problem;
        if (work.size() != allEditsCount()) {
            problem = "only some files are chosen";
        }
        const std::size_t before = m_commits.size();
        try {
            if (problem.empty()) {
                return carry(saved.head, work);
            }
        } catch (const Error& error) {
            problem = error.what();
        }
        m_commits.resize(before);
        m_warnings.push_back("The work is squashed into one commit, without the agent's own: " + problem +
                             '.');
        return m_start;
    }

    std::size_t allEditsCount() const {
        Edits all = differences(m_read, Oid::fromHex(m_workspace.baseTree), m_tree);
        m_overlay.screen(all);
        return all.size();
    }

    Tip carry(const Oid& head, const Edits& work) {
        const Oid start = startCommitOf(m_workspace);
        std::unordered_map<Oid, Tip, OidHash> landed{{start, m_start}};
        Edits touched;
        for (const Oid& id : commitsBetween(m_read, start, head)) {
            landed[id] = carryOne(readCommit(m_read, id), landed, touched);
        }
        std::erase_if(touched, [&](const auto& edit) { return work.contains(edit.first); });
        const Edits own = m_overlay.uncommitted();
        std::erase_if(touched, [&](const auto& edit) { return own.contains(edit.first); });
        warn("The agent's commits also touch files that the diff does not show; squash to leave them out",
             pathsOf(touched));
        return landed.at(head);
    }

    Tip carryOne(CommitData commit, const std::unordered_map<Oid, Tip, OidHash>& landed, Edits& touched) {
        if (!commit.isWellFormed()) {
            throw refused("one of them has a malformed author, committer or message");
        }
        Edits edits = differences(m_read, commit.firstParentTree(m_read), commit.tree);
        const bool wasEmpty = edits.empty();
        vet(edits);
        touched.insert(edits.begin(), edits.end());
        const Tip first = commit.parents.empty() ? m_start : landed.at(commit.parents.front());
        Tip tip = moved(m_draft.edit(first.unmoved, edits));

        std::vector<Oid> parents{first.commit};
        for (const Oid& parent : commit.parents) {
            if (std::ranges::find(parents, landed.at(parent).commit) == parents.end()) {
                parents.push_back(landed.at(parent).commit);
            }
        }
        if (!wasEmpty && tip.tree == first.tree && parents.size() == 1) {
            return {first.commit, tip.tree, tip.unmoved}; // It held only what is there already, or hidden.
        }
        std::erase(parents, Oid());
        commit.tree = tip.tree;
        commit.parents = std::move(parents);
        tip.commit = m_commits.emplace_back(m_draft.add(GIT_OBJECT_COMMIT, commit.bytes()));
        return tip;
    }

    const Workspace& m_workspace;
    const LandRequest& m_request;
    const Source& m_user;
    const Store& m_store;
    Oid m_tree;
    Draft m_draft;
    const ObjectReader& m_read;
    Tip m_base;
    Overlay m_overlay;
    Tip m_start;
    std::vector<Oid> m_commits; ///< The new ones, each after its parents.
    std::vector<std::string> m_warnings;
};

} // namespace

Landed land(const Workspace& workspace, const LandRequest& request, const Confine& confine) {
    requireStore(workspace, "land");
    startLibgit2();
    const std::optional<Source> user = Source::find(workspace.repo);
    // Without its .git, the folder may lie in another repository. Settings, too, can name another tree.
    if (!user || user->top != workspace.repo) {
        throw refused("the repository " + workspace.repo.string() + " is gone",
                      "Put it back, or apply the patch from `nodgate diff` with `git apply`.");
    }
    forgetUserSettings();
    Access access = landingAccess(*user, request.dryRun);
    access.read.push_back(workspace.store);
    confine(access);
    const Store store(workspace.store);
    return Landing(workspace, request, *user, store).run();
}

} // namespace nodgate::review
