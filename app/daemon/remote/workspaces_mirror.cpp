// The live files of a remote run are on the far machine, and the local ones follow them.

#include "app/daemon/remote/mirror.h"
#include "app/loop/uptime.h"

namespace nodgate::server {

void Workspaces::setMirror(Mirror* mirror) {
    if (std::exchange(m_mirror, mirror) != mirror) {
        for (const loop::Callback& release : m_awaitingMirror) {
            loop::post(release);
        }
    }
}

Outcome Workspaces::awaitMirror(Outcome done, Failure ifUnset) {
    const auto slot = m_awaitingMirror.emplace(m_awaitingMirror.end());
    const auto waiting = std::make_shared<Outcome>(std::move(done));
    const Outcome once = m_lifetime.bind([this, slot, waiting](const Failure& failure) {
        if (const Outcome first = std::exchange(*waiting, {})) {
            m_awaitingMirror.erase(slot);
            first(failure);
        }
    });
    *slot = [once, ifUnset = std::move(ifUnset)] { once(ifUnset); };
    return once;
}

void Workspaces::refresh(const Refreshed& done) {
    if (m_mirror == nullptr) {
        done(std::nullopt, {});
        return;
    }
    // Once the mirror is unset the run has ended, and the local files are all that there is.
    m_mirror->pullWorkspaces(awaitMirror(
        [this, done](const Failure& failure) {
            done(failure, m_mirror == nullptr ? std::vector<std::string>() : m_mirror->warnings());
        },
        std::nullopt));
}

void Workspaces::compare(const std::string& tree, const std::string& only, const Compared& done) {
    if (!tree.empty() || m_mirror == nullptr) {
        compareLocal(tree, only, done);
        return;
    }
    refresh([this, only, done](const Failure& unfetched, const std::vector<std::string>& warnings) {
        compareLocal({}, only, [unfetched, warnings, done](const Failure& failure, Diff diff) {
            for (const std::string& warning : warnings) {
                diff.warnings.push(warning);
            }
            if (unfetched) {
                diff.stale = "The changes are as they were last copied from the far machine, which may have "
                             "newer ones: " +
                             describe(*unfetched);
                diff.warnings.push(diff.stale);
            }
            done(failure, diff);
        });
    });
}

void Workspaces::snapshot(const std::function<void(const Failure&, const Snapshot&)>& done,
                          const std::string& since) {
    refresh([this, done, since, began = loop::uptimeMs()](const Failure& unfetched,
                                                          const std::vector<std::string>& warnings) {
        const std::int64_t fetchMs = loop::uptimeMs() - began;
        if (unfetched) {
            done(refused(std::string("the run's files cannot be fetched: ") + unfetched->what(),
                         unfetched->remedy()),
                 {.fetchMs = fetchMs});
            return;
        }
        snapshotLocal(
            [warnings, fetchMs, done](const Failure& failure, Snapshot snapshot) {
                snapshot.fetchMs = fetchMs;
                for (const std::string& warning : warnings) {
                    snapshot.omissions.push(warning);
                    snapshot.otherWork.push_back(warning);
                }
                done(failure, snapshot);
            },
            since);
    });
}

void Workspaces::restore(const std::string& tree, const Answered& done) {
    if (m_mirror == nullptr) {
        restoreLocal(tree, done);
        return;
    }
    struct Progress {
        Failure failure;
        Replies replies;
        bool restoring = false;
        loop::Callback report; ///< Waits for the local files, where the mirror gave up before them.
    };
    const auto progress = std::make_shared<Progress>();
    const auto change = [this, tree, progress, mirror = m_mirror](const loop::Callback& changed) {
        if (m_mirror != mirror) {
            changed();
            return;
        }
        progress->restoring = true;
        restoreLocal(tree, [progress, changed](const Failure& failure, Replies& replies) {
            progress->restoring = false;
            progress->failure = failure;
            progress->replies = std::move(replies);
            progress->report ? std::exchange(progress->report, {})() : changed();
        });
    };
    const auto pushed = [progress, done](const Failure& unsent) {
        const auto report = [&state = *progress, unsent, done] {
            if (unsent && !state.failure) {
                state.failure =
                    refused(std::string("the far machine's files were not rewound, or only in part: ") +
                                unsent->what(),
                            "Rewind again once it can be reached.");
            }
            done(state.failure, state.replies);
        };
        progress->restoring ? void(progress->report = report) : report();
    };
    m_mirror->rewriteWorkspaces(m_lifetime.bind(change),
                                awaitMirror(pushed, refused("the run ended meanwhile")));
}

} // namespace nodgate::server
