#include "core/base/error.h"
#include "core/base/text.h"
#include "core/review/branch.h"
#include "core/review/chosen_files.h"
#include "core/review/saved_commits.h"
#include "core/review/snapshots.h"

namespace nodgate::review {
namespace {

class Landing {
public:
    Landing(const Workspace& workspace, const LandRequest& request, const Source& user, const Store& store)
        : m_workspace(workspace), m_request(request), m_store(store),
          m_tree(storedTree(store.objects(), request.tree)), m_draft(store, user),
          m_branch(workspace, request, store, m_draft) {}

    Landed run() {
        chooseWork();
        const Tip goal = m_branch.edited(m_branch.start(), m_work);
        if (goal.tree == m_branch.start().tree) {
            const std::string reason = m_work.empty()
                                           ? "the run changed no file that can land"
                                           : "those changes are in " + m_branch.shownOnto() + " already";
            throw refused("there is nothing to land: " + reason,
                          "See the run's changes with `nodgate diff`.");
        }
        Tip tip = carryOrExplain();
        if (tip.tree != goal.tree) {
            const bool given = !trimmed(m_request.message).empty();
            tip = m_branch.commit(goal, tip, given ? m_request.message : "Add the agent's work");
        }
        if (!m_request.expectedCommit.empty() && m_request.expectedCommit != tip.commit.hex()) {
            throw refused("the run or your repository changed during the landing", "Land it again.");
        }
        if (!m_request.dryRun) {
            m_draft.publish(m_branch.commits, m_request.branch);
        }
        return {tip.commit.hex(), m_branch.commits.size(), std::move(m_branch.warnings)};
    }

private:
    void chooseWork() {
        const Oid from = Oid::fromHex(m_workspace.baseTree);
        const Edits all = differences(m_draft.reader(), from, m_tree);
        m_work = m_request.files.empty() ? all : chooseFiles(m_store, from, m_tree, m_request.files);
        m_partial = m_work.size() != all.size();
        m_branch.warn("Not landed, since the path is hidden, in a submodule or reserved by git",
                      m_branch.vet(m_work));
        m_branch.warn("Landed as they are, without the filter (such as LFS) that their attributes name",
                      m_branch.overlay().filtered(m_work));
    }

    /// The last of the agent's commits on the branch; the start where there are to be none.
    Tip carryOrExplain() {
        const SavedCommits saved = commitsOf(m_store, m_tree);
        if (m_request.squash || saved == SavedCommits()) {
            return m_branch.start();
        }
        std::string problem = m_partial ? "only some files are chosen" : saved.problem;
        try {
            if (problem.empty()) {
                return carry(saved.head);
            }
        } catch (const Error& error) {
            problem = error.what();
        }
        m_branch.warnings.push_back(
            "The work is squashed into one commit, without the agent's own: " + problem + '.');
        return m_branch.start();
    }

    Tip carry(const Oid& head) {
        Edits unseen;
        const Tip tip = m_branch.carry(startCommitOf(m_workspace), head, unseen);
        const Edits own = m_branch.overlay().uncommitted();
        std::erase_if(unseen, [&](const auto& edit) {
            return m_work.contains(edit.first) || own.contains(edit.first);
        });
        m_branch.warn(
            "The agent's commits also touch files that the diff does not show; squash to leave them out",
            pathsOf(unseen));
        return tip;
    }

    const Workspace& m_workspace;
    const LandRequest& m_request;
    const Store& m_store;
    Oid m_tree;
    Draft m_draft;
    Branch m_branch;
    Edits m_work;
    bool m_partial = false;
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
    requireFreeBranch(*user, request.branch);
    const Store store(workspace.store);
    return Landing(workspace, request, *user, store).run();
}

} // namespace nodgate::review
