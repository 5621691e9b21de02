#pragma once

#include "app/daemon/workspaces/workspaces.h"

#include <deque>

namespace nodgate::server {

/// A local folder or file, and where its copy lies on the far machine.
struct Mirrored {
    fs::path local;
    fs::path far;
    bool comesBack = false;
    /// One of the run's clones. It comes back whole, in place of whatever is here.
    bool workspace = false;
};

/// Keeps a remote run's files alike on both machines, through the git worker: docs/remote-files.md.
/// It remembers what it has copied, so it serves one far machine. One that has never pushed may pull
/// what an earlier one left there.
///
/// Jobs take turns, and no callback comes before its call has returned. Any callback may destroy the
/// mirror, which kills the worker; the other callbacks then never come.
class Mirror {
public:
    /// `open` gives a socket whose other end reaches a fresh mirror::serve(). It throws where it cannot.
    /// A folder whose far path lies in another's is left out of that one.
    Mirror(std::function<Fd()> open, std::vector<Mirrored> folders);

    /// Sends local changes, but for paths that have changed far away too. `onlyLocal` narrows it to the
    /// folders that hold one of these paths, or lie in one.
    void push(Outcome done, std::vector<fs::path> onlyLocal = {});
    /// Brings back all that comes back, the workspaces first.
    void pull(Outcome done);
    void pullWorkspaces(Outcome done);
    /// Lets `change` rewrite the local workspaces, with no pull meanwhile. Once it has called back, what it
    /// changed replaces the far files.
    void rewriteWorkspaces(std::function<void(const loop::Callback&)> change, Outcome done);
    /// Fails the job under way and those that wait, now. Later jobs run as usual.
    void abandon(const Error& failure);

    /// Sentences about what the last job left out. Read them in its callback.
    const std::vector<std::string>& warnings() const { return m_warnings; }

private:
    struct Folder : Mirrored {
        Fd memory; ///< What the last worker knew of it. The daemon never reads it.
    };
    struct Task {
        std::string type;
        std::function<bool(const Mirrored&)> covers;
        Outcome done;
        std::function<void(const loop::Callback&)> change;
    };

    void enqueue(Task task);
    void next();
    void startWorker();
    Json describeFolder(const Folder& folder) const;
    void finish(const Failure& failure);

    std::function<Fd()> m_open;
    std::vector<Folder> m_folders;
    std::deque<Task> m_tasks; ///< The first is under way while there is a `m_current`.
    std::optional<loop::Lifetime> m_current;
    std::optional<Job> m_job;
    bool m_hasPushed = false; ///< Or has tried to.
    std::vector<std::string> m_warnings;
    loop::Lifetime m_lifetime;
};

} // namespace nodgate::server
