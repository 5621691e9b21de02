#pragma once

#include "app/daemon/job.h"
#include "app/daemon/outcome.h"
#include "app/daemon/storage/run_folder.h"
#include "app/daemon/workspaces/spare_git.h"

#include <list>

namespace nodgate::server {

class Mirror;

struct Diff {
    Json files = Json::array();
    std::string patch;
    Json warnings = Json::array(); ///< What the patch leaves out.
    std::string tree;
    std::string stale; ///< The warning that newer files may be on a far machine, or empty.
};

struct Snapshot {
    std::string tree;
    std::int64_t changedFiles = 0;
    std::vector<std::string> otherWork; ///< What no snapshot holds, such as stashes.
    Json omissions = Json::array();     ///< Those of them that are changed files.
    Json touched = Json::array();       ///< The first few paths that differ from the tree `since`.
    std::int64_t fetchMs = 0;           ///< How long it waited for a far machine.
};

/// A run's workspaces, one a repository, through the git worker: the daemon itself never reads what
/// an agent wrote. A `tree` here is one git tree id for each of them, joined by "+".
class Workspaces {
public:
    using Replies = std::vector<rpc::Message>;
    using Answered = std::function<void(const Failure&, Replies&)>;
    using Compared = std::function<void(const Failure&, const Diff&)>;

    Workspaces(const RunFolder& folder, SpareGit& git) : m_folder(folder), m_git(git) {}

    /// Each request has the members of the worker's `prepare` message, less `directory`. A failure
    /// may leave some made: remove() takes them away. `meanwhile` runs while the workers do, and what it
    /// throws is a failure too.
    void prepare(const Json::Array& requests, const runtime::Environment& userEnvironment,
                 const loop::Callback& meanwhile, const Answered& done);
    /// Has the workers that prepared bring their stores to disk, which the first checkpoint would else wait
    /// for.
    void settle();
    /// Takes a folder as it is, with no record of changes. Returns what `prepare` would answer.
    rpc::Message adoptBare(const fs::path& root);
    /// What `prepare` answered. Empty where the run's folder is gone.
    const Json::Array& all();
    std::string nameOf(std::size_t index) { return fs::path(all().at(index)["root"].str()).filename(); }
    /// Empty where a workspace records no changes, as outside a repository.
    std::string baseTree();
    bool inPlace() { return !all().empty() && all().front()["mode"].str() == "in_place"; }

    /// While there is a mirror, the live files are on a far machine: a look at them pulls first, and
    /// restore() pushes afterwards. Unset it with null before it is destroyed.
    void setMirror(Mirror* mirror);

    /// Compares `tree`, or with none the live files. With several repositories each path begins with
    /// its repository's name, unless `only` names one.
    void compare(const std::string& tree, const std::string& only, const Compared& done);
    void snapshot(const std::function<void(const Failure&, const Snapshot&)>& done,
                  const std::string& since = {});
    void restore(const std::string& tree, const Answered& done);
    void remove(bool keepStores, const Outcome& done);
    /// The same where no agent has been, however far `prepare` came.
    void removeUnused(const Outcome& done);
    /// Kills the workers of the jobs under way, which then fail.
    void abandon(const Error& failure);

    /// Gives each workspace the job whose members `membersFor` returns; null leaves one out.
    void each(const std::string& type, const std::function<Json(std::size_t)>& membersFor,
              const runtime::Environment& environment, const Answered& done);

private:
    /// Gets what the pull left out.
    using Refreshed = std::function<void(const Failure&, const std::vector<std::string>&)>;

    void awaitSettling(std::unique_ptr<loop::Worker> worker);
    void refresh(const Refreshed& done);
    /// Makes a callback for the mirror that comes even if that is unset first, and then with `ifUnset`.
    Outcome awaitMirror(Outcome done, Failure ifUnset);
    void compareLocal(const std::string& tree, const std::string& only, const Compared& done);
    void snapshotLocal(const std::function<void(const Failure&, const Snapshot&)>& done,
                       const std::string& since);
    void restoreLocal(const std::string& tree, const Answered& done);
    bool isBare() { return !all().empty() && all().front()["bare"].boolean(); }
    void runAll(const std::string& type, const Json::Array& jobs, const runtime::Environment& environment,
                const Answered& done);

    const RunFolder& m_folder;
    SpareGit& m_git;
    Json m_all;
    std::list<std::optional<Job>> m_jobs;
    std::list<std::unique_ptr<loop::Worker>> m_settling;
    Mirror* m_mirror = nullptr;
    std::list<loop::Callback> m_awaitingMirror;
    loop::Lifetime m_lifetime;
};

/// One workspace's part of a tree; empty where there is none.
std::string treePart(const std::string& tree, std::size_t index);
/// What the git worker needs in order to find the user's git settings.
runtime::Environment gitEnvironment(const runtime::Environment& userEnvironment);

} // namespace nodgate::server
