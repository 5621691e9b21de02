#include "core/review/branch.h"

#include "core/base/clock.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workspace/notes.h"

#include <algorithm>
#include <unordered_map>

namespace nodgate::review {
namespace {

std::string identityPart(std::string text, const char* fallback) {
    std::erase_if(text, [](unsigned char byte) { return byte < 0x20 || byte == '<' || byte == '>'; });
    return trimmed(text).empty() ? fallback : std::string(trimmed(text));
}

std::optional<Tip> tipAt(const Source& user, const std::string& revision) {
    Handle<git_object, git_object_free> object, commit, tree;
    if (revision.find('\0') != std::string::npos ||
        git_revparse_single(object.out(), user.repository, revision.c_str()) != 0 ||
        git_object_peel(commit.out(), object, GIT_OBJECT_COMMIT) != 0 ||
        git_object_peel(tree.out(), commit, GIT_OBJECT_TREE) != 0) {
        return std::nullopt;
    }
    return Tip{git_object_id(commit), git_object_id(tree), git_object_id(tree)};
}

Tip baseOf(const Workspace& workspace, const Source& user) {
    const std::optional<Tip> base = workspace.base.empty() ? Tip() : tipAt(user, workspace.base);
    if (!base) {
        throw refused("your repository no longer has " + workspace.base + ", which the run started from",
                      "Fetch that commit, or apply the patch from `nodgate diff` with `git apply`.");
    }
    return *base;
}

Error conflictWith(const std::string& onto, std::vector<std::string> paths) {
    const std::size_t count = paths.size();
    paths.resize(std::min<std::size_t>(count, 20));
    const std::string more =
        count > paths.size() ? " and " + std::to_string(count - paths.size()) + " more" : "";
    return refused("the work conflicts with " + onto + " in " + revealed(join(paths, ", ")) + more,
                   "Nothing was changed. Land where the run started and merge the branch with git, or choose "
                   "other files.");
}

} // namespace

Branch::Branch(const Workspace& workspace, const LandRequest& request, const Store& store, Draft& draft)
    : m_request(request), m_draft(draft), m_read(draft.reader()), m_base(baseOf(workspace, draft.user())),
      m_overlay(workspace, store, draft, m_base.tree), m_start(commitStart()) {}

std::string Branch::shownOnto() const {
    return elided(revealed(m_request.onto), 120);
}

void Branch::warn(const std::string& lead, const std::vector<std::string>& paths) {
    if (!paths.empty()) {
        warnings.push_back(lead + ": " + namePaths(paths) + '.');
    }
}

Tip Branch::commitStart() {
    std::optional<Tip> under = m_request.onto.empty() ? m_base : tipAt(m_draft.user(), m_request.onto);
    if (!under) {
        throw refused("your repository has no commit \"" + shownOnto() + '"',
                      "Give --onto a branch, a tag or a commit's id.");
    }
    under->unmoved = m_draft.edit(m_base.tree, m_overlay.uncommitted());
    const Draft::Merged start = m_draft.merge(m_base.tree, under->unmoved, under->tree);
    // As a rule the user has committed it since, and gone on.
    warn("What you had not committed at the run's start is left out, since it conflicts with " + shownOnto(),
         start.conflicts);
    if (!start.conflicts.empty() || start.tree == under->tree) {
        return *under;
    }
    warn("The first commit holds what you had not committed at the run's start",
         pathsOf(differences(m_read, under->tree, start.tree)));
    return commit({{}, start.tree, under->unmoved}, *under, "Add what was uncommitted when the run started");
}

std::vector<std::string> Branch::vet(Edits& edits) const {
    std::vector<std::string> dropped = m_overlay.screen(edits);
    for (const auto& [path, entry] : edits) {
        if (entry && !entry->isSubmodule()) {
            // Reading it also shows that it is there, and is a blob.
            requireHarmlessContent(path, m_read(entry->id, GIT_OBJECT_BLOB));
        }
    }
    return dropped;
}

Tip Branch::edited(const Tip& parent, const Edits& edits) {
    const Oid unmoved = m_draft.edit(parent.unmoved, edits);
    Draft::Merged merged = m_draft.merge(m_start.unmoved, unmoved, m_start.tree);
    if (!merged.conflicts.empty()) {
        throw conflictWith(shownOnto(), std::move(merged.conflicts));
    }
    return {{}, merged.tree, unmoved};
}

Tip Branch::commit(Tip tip, const Tip& parent, const std::string& message) {
    const std::int64_t timeMs = m_request.timeMs > 0 ? m_request.timeMs : nowMs();
    const std::string who = identityPart(m_draft.user().userName, "nodgate") + " <" +
                            identityPart(m_draft.user().userEmail, "nodgate@localhost") + "> " +
                            std::to_string(timeMs / 1000) + " +0000";
    CommitData data{tip.tree, {parent.commit}, who, who, "", std::string(trimmed(message)) + '\n'};
    std::erase(data.parents, Oid());
    std::erase(data.message, '\0');
    tip.commit = commits.emplace_back(m_draft.add(GIT_OBJECT_COMMIT, data.bytes()));
    return tip;
}

Tip Branch::carry(const Oid& start, const Oid& head, Edits& touched) {
    std::unordered_map<Oid, Tip, OidHash> landed{{start, m_start}};
    std::vector<Oid> made;
    for (const Oid& id : commitsBetween(m_read, start, head)) {
        CommitData data = readCommit(m_read, id);
        if (!data.isWellFormed()) {
            throw refused("one of them has a malformed author, committer or message");
        }
        Edits edits = differences(m_read, data.firstParentTree(m_read), data.tree);
        const bool wasEmpty = edits.empty();
        vet(edits);
        touched.insert(edits.begin(), edits.end());

        const Tip first = data.parents.empty() ? m_start : landed.at(data.parents.front());
        Tip& tip = landed[id] = edited(first, edits);
        for (const Oid& parent : std::exchange(data.parents, {first.commit})) {
            if (std::ranges::find(data.parents, landed.at(parent).commit) == data.parents.end()) {
                data.parents.push_back(landed.at(parent).commit);
            }
        }
        // It may have held only hidden paths, or what is in the commit underneath.
        const bool emptied = !wasEmpty && tip.tree == first.tree && data.parents.size() == 1;
        std::erase(data.parents, Oid());
        data.tree = tip.tree;
        tip.commit = emptied ? first.commit : made.emplace_back(m_draft.add(GIT_OBJECT_COMMIT, data.bytes()));
    }
    commits.insert(commits.end(), made.begin(), made.end());
    return landed.at(head);
}

} // namespace nodgate::review
