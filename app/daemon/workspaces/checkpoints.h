#pragma once

#include "app/daemon/run/journal.h"
#include "app/daemon/workspaces/workspaces.h"

namespace nodgate::server {

/// The states that a run's files have been in, and the timer that notices new ones.
class Checkpoints {
public:
    using Taken = std::function<void(const Failure&, const Snapshot&)>;

    /// `due` is called when it is time for an automatic one.
    Checkpoints(const RunFolder& folder, Workspaces& workspaces, Journal& journal, loop::Callback due)
        : m_folder(folder), m_workspaces(workspaces), m_journal(journal), m_timer(std::move(due)) {}

    /// Oldest first: `{id, time, reason, tree, changed_files}`.
    Json list() const;
    /// Null where there is none.
    Json last();
    /// Throws where there is none with this id.
    Json find(const std::string& id) const;
    /// Empty where the run records no changes.
    std::string lastTree() { return last()["tree"].str(); }

    /// Adds one unless the last is the same; with `receipt`, the chain hears of it.
    void add(const std::string& reason, const Snapshot& snapshot, bool receipt);
    /// Snapshots the files and adds them. A run that records no changes gives an empty snapshot.
    void take(const std::string& reason, bool receipt, const Taken& done);

    /// The agent did something, so its files are worth a look soon.
    void noticeActivity();
    /// The same for output, after which the look gives way to nothing.
    void noticeOutput();
    /// For a look that is due: puts it off, and returns true, where the run has been silent since the last
    /// and others are starting. That goes on for five seconds at most.
    bool giveWayToStarts(std::int64_t lastStartMs);
    /// Looks again later, less and less often, and not at all once the run has long been quiet.
    void scheduleNext();
    /// The run has ended.
    void rest();

private:
    const RunFolder& m_folder;
    Workspaces& m_workspaces;
    Journal& m_journal;
    /// The list is kept in pages, so that a long run neither holds nor rewrites all of it.
    Json m_lastPage;
    int m_pages = 0;
    std::int64_t m_costMs = 0;
    int m_quietRounds = 0;
    bool m_sawOutput = false;
    std::int64_t m_putOffMs = 0;
    loop::Timer m_timer;
};

} // namespace nodgate::server
