#include "core/review/saved_commits.h"

#include "core/base/error.h"
#include "core/review/commits.h"
#include "core/review/path_rules.h"
#include "core/workspace/notes.h"

#include <algorithm>
#include <deque>
#include <unordered_map>

namespace nodgate::review {
namespace {

constexpr int commitNoteVersion = 1;
constexpr const char* rewindNote = "rewound";

/// Null where there is none.
Json readNote(const Store& store, const std::string& name) {
    const fs::path path = store.path() / "commits" / name;
    if (!fs::exists(path)) {
        return {};
    }
    Json note = Json::parse(readFile(path, mebibyte));
    if (note["version"].integer() != commitNoteVersion) {
        throw refused(path.string() + " is of another version", "Use the nodgate that started the run.");
    }
    return note;
}

SavedCommits commitsIn(const Json& note) {
    return {note.isNull() ? Oid() : Oid::fromHex(note["head"].str()), note["problem"].str()};
}

void writeNote(const Store& store, const std::string& name, const SavedCommits& commits, Json note = {}) {
    note.set("version", commitNoteVersion).set("head", commits.head.hex()).set("problem", commits.problem);
    makePrivateDirectory(store.path() / "commits");
    writeFileAtomically(store.path() / "commits" / name, note.dump());
}

class CommitSaver {
public:
    CommitSaver(AgentRepository& agent, const Workspace& workspace, const Store& store)
        : m_agent(agent), m_store(store), m_outOfBounds(workspace, store) {}

    /// A commit is stored last, so one that is in the store has all that it needs there.
    void save(const Oid& start, const Oid& head) {
        if (start != Oid()) {
            keep(start, GIT_OBJECT_COMMIT);
        }
        const ObjectReader look = [this](const Oid& id, git_object_t type) { return read(id, type); };
        const ObjectReader copy = [this](const Oid& id, git_object_t type) { return keep(id, type); };
        for (const Oid& id : commitsBetween(look, start, head)) {
            if (has(id)) {
                continue;
            }
            const CommitData commit = readCommit(look, id);
            for (const auto& [path, entry] : differences(copy, commit.firstParentTree(look), commit.tree)) {
                if (entry && !entry->isSubmodule() && !has(entry->id) && !m_outOfBounds.covers(path)) {
                    keep(entry->id, GIT_OBJECT_BLOB);
                }
            }
            keep(id, GIT_OBJECT_COMMIT);
        }
    }

    bool has(const Oid& id) const {
        return git_odb_exists_ext(m_store.objects(), &id.raw, GIT_ODB_LOOKUP_NO_REFRESH) == 1;
    }

private:
    std::string read(const Oid& id, git_object_t type) {
        std::string content = has(id) ? readerOf(m_store.objects())(id, type) : m_agent.read(id, type);
        if (m_bytes += content.size(); m_bytes > maxUnpackedBytes) {
            throw refused("they are larger than the limit of " + inMebibytes(maxUnpackedBytes));
        }
        return content;
    }

    std::string keep(Oid id, git_object_t type) {
        std::string content = read(id, type);
        if (!has(id)) {
            check(git_odb_write(&id.raw, m_store.objects(), content.data(), content.size(), type),
                  "store a commit");
        }
        return content;
    }

    AgentRepository& m_agent;
    const Store& m_store;
    OutOfBounds m_outOfBounds;
    std::size_t m_bytes = 0;
};

/// Takes out each branch that HEAD or the start reaches, nearest first.
void dropReached(std::map<std::string, Oid>& branches, AgentRepository& agent, std::deque<Oid> pending) {
    std::unordered_map<Oid, std::vector<std::string>, OidHash> names;
    for (const auto& [name, id] : branches) {
        names[id].push_back(name);
    }
    for (OidSet seen{Oid()}; !pending.empty() && seen.size() <= maxSearchedCommits; pending.pop_front()) {
        const Oid id = pending.front();
        for (const std::string& name : names[id]) {
            branches.erase(name);
        }
        try {
            if (!branches.empty() && seen.insert(id).second) {
                const CommitData commit = CommitData::parse(agent.read(id, GIT_OBJECT_COMMIT));
                std::ranges::copy_if(commit.parents, std::back_inserter(pending),
                                     [&](const Oid&) { return pending.size() < maxSearchedCommits; });
            }
        } catch (const Error&) {
            // The edge of a shallow history. What is not found counts as work, which is the safe side.
        }
    }
}

} // namespace

SavedCommits saveCommits(const Workspace& workspace, const GitFolders& folders, const Store& store) {
    try {
        AgentRepository agent(workspace, folders);
        const Oid head = agent.head();
        if (const Json rewind = readNote(store, rewindNote); rewind["agent_head"].str() == head.hex()) {
            return commitsIn(rewind);
        }
        if (head == Oid() || head == startCommitOf(workspace)) {
            return {};
        }
        if (CommitSaver saver(agent, workspace, store); !saver.has(head)) {
            saver.save(startCommitOf(workspace), head);
        }
        return {head};
    } catch (const std::exception& error) {
        return {.problem = error.what()};
    }
}

void setCommitsOf(const Store& store, const Oid& tree, const SavedCommits& commits) {
    if (commitsOf(store, tree) != commits) {
        writeNote(store, tree.hex(), commits);
    }
}

SavedCommits commitsOf(const Store& store, const Oid& tree) {
    return commitsIn(readNote(store, tree.hex()));
}

void noteRewind(const Workspace& workspace, const GitFolders& folders, const Store& store, const Oid& tree) {
    Json note;
    try {
        note.set("agent_head", AgentRepository(workspace, folders).head().hex());
    } catch (const Error&) {
        return; // Then no commit of its is saved either.
    }
    writeNote(store, rewindNote, commitsOf(store, tree), note);
}

std::vector<std::string> findOtherWork(const Workspace& workspace) {
    std::vector<std::string> sentences;
    if (workspace.mode == Mode::InPlace) {
        return sentences;
    }
    try {
        AgentRepository agent(workspace, GitFolders::of(workspace));
        if (workspace.mode == Mode::Worktree) {
            // Its stashes and branches are in the user's repository, and outlive the run. Its reflog does
            // not.
            std::map<std::string, Oid> left = agent.departures();
            std::deque<Oid> tips{agent.head()};
            for (const auto& branch : left.empty() ? left : agent.branches()) {
                tips.push_back(branch.second);
            }
            dropReached(left, agent, tips);
            for (const auto& commit : left) {
                sentences.push_back("The commit " + commit.first + " was left behind on no branch.");
            }
            return sentences;
        }
        if (agent.reference("refs/stash") != Oid()) {
            sentences.emplace_back("The agent's repository holds stashed changes.");
        }
        std::map<std::string, Oid> branches = agent.branches();
        dropReached(branches, agent, {agent.head(), startCommitOf(workspace)});
        std::vector<std::string> names;
        names.reserve(branches.size());
        for (const auto& [name, id] : branches) {
            names.push_back(name);
        }
        if (!names.empty()) {
            sentences.push_back("Other branches hold commits of their own: " + namePaths(names) + '.');
        }
    } catch (const Error& error) {
        sentences.push_back(std::string("Stashes and other branches are unknown: ") + error.what() + '.');
    }
    return sentences;
}

} // namespace nodgate::review
