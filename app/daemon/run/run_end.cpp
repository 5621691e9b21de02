// The second half of a run's life: from its agent's exit to the seal, and what may follow that.

#include "app/daemon/remote/salvage.h"
#include "app/daemon/run/run.h"
#include "app/daemon/storage/orphans.h"
#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/supervisor/redact.h"
#include "runtimes/host/host.h"

#include <csignal>

namespace nodgate::server {
namespace {

constexpr const char* sealedFilesFile = "files.json";

/// Elsewhere a namespace ends with its helper.
void endStrays(const Json& record, const RunFolder& folder) {
    if (record["runtime"].str() == "host" || record["runtime"].str() == "worktree") {
        runtime::killStrays(folder.path());
    }
}

} // namespace

Run::Run(Services& services, const std::string& id, Json record) : Run(services, id) {
    m_record = std::move(record.set("activity", ""));
    m_listed = true;
    m_finished = m_record["sealed"].boolean();
    if (m_finished) {
        m_journal.conduct() = trust::Conduct::fromJson(m_record["conduct"]);
        services.scores.count(m_record);
        return;
    }
    unmarkFolder(m_folder);
    m_journal.recount();
    if (m_record.has("link")) {
        m_record.set("link", "");
    }
    if (const std::optional<Lease> lease = Lease::load(m_folder)) {
        addWarning(m_record, leftBehind(*lease, id));
    }
    // With an exit code, it had ended and was being rewound or landed.
    if (m_record["exit_code"].isNull()) {
        // Its helper killed the agent when the old daemon's socket closed, unless it was killed too.
        endStrays(m_record, m_folder);
        const std::string cause = "the daemon ended before the run was sealed, and the agent with it";
        if (m_record["state"].str() == "starting" && !m_record.has("resumed_ms")) {
            m_record.set("setup_due", true);
        }
        m_record.set("state", "failed").set("exit_code", 128 + SIGKILL).set("ended_ms", nowMs());
        m_record.set("error", cause + wayOn()).set("interrupted", true);
        m_journal.add({.kind = "failed", .summary = cause, .by = "nodgate"});
    }
    conclude(Json::object());
}

std::string Run::wayOn() const {
    if (m_plan && m_plan->stdio) {
        return ". Its client starts it again.";
    }
    const bool disposable = m_record["persistence"].str() == "disposable";
    return ". `nodgate run --" + std::string(disposable ? "fork " : "resume ") + id() +
           "` goes on from its files.";
}

void Run::end(int status, const Failure& failure) {
    const std::string loss = m_interruption.empty() && m_execution ? m_execution->loss() : m_interruption;
    const std::string error = failure ? describe(*failure) : loss.empty() ? "" : loss + wayOn();
    const int code = failure ? static_cast<int>(Error::Kind::CannotStart) : status;
    m_startFailure = failure;
    m_record.set("activity", "");
    Json detail = Json::object({{"exit_code", code}});
    if (!loss.empty()) {
        endStrays(m_record, m_folder);
        detail.set("interruption", loss);
    }
    m_journal.add(
        {.kind = failure ? "failed" : "exit",
         .summary = failure ? failure->what() : "The agent exited with status " + std::to_string(code),
         .by = "nodgate",
         .detail = detail});
    // Clients see the final state together with the seal, so an ended run always exports whole.
    conclude(Json::object(
        {{"state", failure ? "failed" : "exited"},
         {"exit_code", code},
         {"ended_ms", std::max(nowMs(), m_record["started_ms"].integer() + m_journal.hooks().elapsedMs())},
         {"interrupted", !loss.empty()},
         {"error", m_journal.masker().mask(error)}}));
}

void Run::conclude(const Json& lastMembers) {
    m_turns.take([this, lastMembers](const loop::Turns::Turn& turn) {
        Json record = m_record;
        for (const auto& [key, value] : lastMembers.members()) {
            record.set(key, value);
        }
        snapshotAndSeal(record, [this, turn] { finish(); });
    });
}

void Run::sealIfDue(const loop::Callback& done) {
    if (!m_finished || !m_listed || m_warningsToSeal.isNull()) {
        done();
        return;
    }
    snapshotAndSeal(Json(m_record).set("warnings", m_warningsToSeal), [this, done] {
        m_services.observer.runChanged(m_record);
        done();
    });
}

void Run::snapshotAndSeal(const Json& last, const loop::Callback& sealed) {
    m_warningsToSeal = last["warnings"].items();
    const auto taken = [this, record = last, sealed](const Failure& failure,
                                                     const Snapshot& snapshot) mutable {
        record.set("diff_warnings", snapshot.omissions);
        const bool disposable = record["persistence"].str() == "disposable";
        if (failure || !snapshot.otherWork.empty()) {
            const std::string kept = disposable ? " The workspace is kept." : "";
            addWarning(record, (failure ? "There is no last checkpoint: " + describe(*failure)
                                        : join(snapshot.otherWork, " ")) +
                                   kept);
        } else if (disposable && !Lease::load(m_folder)) {
            // The stores stay, so the work can still be read, landed or forked.
            m_workspaces.remove(
                true, [this, record, sealed, tree = snapshot.tree](const Failure& left) mutable {
                    if (left) {
                        addWarning(record, "The workspace was not fully removed: " + describe(*left));
                    }
                    compareAndSeal(record.set("files_removed", true), tree, sealed);
                });
            return;
        }
        compareAndSeal(record, snapshot.tree, sealed);
    };
    try {
        last["files_removed"].boolean() ? compareAndSeal(last, m_checkpoints.lastTree(), sealed)
                                        : m_checkpoints.take("end", false, taken);
    } catch (const Error& error) {
        seal(last, error, {}, sealed);
    }
}

void Run::compareAndSeal(const Json& record, const std::string& tree, const loop::Callback& done) {
    if (!tree.empty() && tree == m_workspaces.baseTree()) {
        seal(record, std::nullopt, {.warnings = record["diff_warnings"].items(), .tree = tree}, done);
        return;
    }
    m_workspaces.compare(tree, {}, [this, record, done](Failure failure, Diff diff) {
        // A stored tree does not know what its snapshot left out.
        if (diff.warnings.items().empty()) {
            diff.warnings = record["diff_warnings"].items();
        }
        if (!failure && !diff.patch.empty() && !knowsSecrets()) {
            failure = refused(
                "the run's secrets went with an earlier daemon, so they cannot be masked in its patch",
                "`nodgate diff` still shows it. Landing or resuming, with the secrets set, adds it.");
            diff.patch.clear();
        }
        seal(record, failure, diff, done);
    });
}

void Run::seal(Json record, const Failure& diffFailure, const Diff& diff, const loop::Callback& done) {
    const Json omissions = supervisor::redacted(diff.warnings, m_journal.masker());
    for (const Json& omission : omissions.items()) {
        addWarning(record, omission.str());
    }
    if (diffFailure) {
        addWarning(record, "The evidence holds no diff: " + describe(*diffFailure));
    }
    try {
        // A missing list reads as an empty one.
        if (!diff.files.items().empty() || fs::exists(m_folder.path() / sealedFilesFile)) {
            m_folder.save(sealedFilesFile, diff.files);
        }
    } catch (const std::exception& error) {
        addWarning(record, "The list of changed files was not kept: " + describe(error));
    }
    record.set("sealed", true).set("changed_files", diff.files.items().size()).set("tree", diff.tree);
    record.set("diff_error", diffFailure ? diffFailure->what() : "").set("diff_warnings", omissions);
    record.set("conduct", m_journal.conduct().toJson(record));
    Json detail = Json::object();
    for (const char* key : {"exit_code", "conduct", "tree", "diff_error", "diff_warnings"}) {
        detail.set(key, record[key]);
    }
    constexpr std::size_t mostNamed = 20;
    Json paths = Json::array();
    for (std::size_t at = 0; at < std::min(diff.files.items().size(), mostNamed); ++at) {
        paths.push(diff.files.items()[at]["path"]);
    }
    detail.set("paths", supervisor::redacted(paths, m_journal.masker()));
    m_journal.seal(record, diff.patch, detail,
                   [this, record, done](const std::string& failure, std::int64_t /*seq*/) {
                       m_record = record;
                       m_services.scores.count(m_record);
                       m_services.observer.identitiesChanged();
                       if (failure.empty()) {
                           m_warningsToSeal = Json();
                           m_reseal.succeeded();
                       } else {
                           if (m_warningsToSeal.isNull()) {
                               m_warningsToSeal = record["warnings"].items();
                           }
                           m_reseal.failed();
                           m_record.set("sealed", false);
                           addWarning(m_record, "The run could not be sealed (" + failure +
                                                    "). It is tried again until it is.");
                       }
                       done();
                   });
}

Diff Run::sealedDiff() const {
    return {m_folder.load(sealedFilesFile).items(), m_services.store.file(id(), "changes.patch"),
            m_record["diff_warnings"], m_record["tree"].str()};
}

void Run::finish() {
    m_finished = true;
    m_checkpoints.rest();
    m_execution.reset();
    m_plan.reset();
    releaseIdleScreen();
    if (m_listed) {
        m_services.observer.runChanged(m_record);
    }
    reportStart(m_startFailure);
    wakeOutputWaiters();
    for (const loop::Callback& waiter : std::exchange(m_finishWaiters, {})) {
        waiter();
    }
}

void Run::whenFinished(loop::Callback callback) {
    m_finished ? callback() : m_finishWaiters.push_back(std::move(callback));
}

void Run::amend(const Event& intent, const std::function<void(const Outcome&)>& action, const Outcome& done) {
    const auto act = [this, intent, action](const Outcome& after) {
        m_journal.add(intent, [action, after](const std::string& failure, std::int64_t /*seq*/) {
            failure.empty() ? action(after) : after(unstorable("nothing was changed", failure));
        });
    };
    if (!m_finished || !m_record["sealed"].boolean()) {
        act(done);
        return;
    }
    const auto sealAgain = [this, done, before = sealedDiff(),
                            last = m_checkpoints.lastTree()](const Failure& failure) {
        const auto sealed = [this, done, failure] {
            m_services.observer.runChanged(m_record);
            done(failure);
        };
        const bool same = m_checkpoints.lastTree() == last && m_record["diff_error"].str().empty();
        same ? seal(m_record, std::nullopt, before, sealed)
             : compareAndSeal(m_record, m_checkpoints.lastTree(), sealed);
    };
    m_journal.reopen(Json(m_record).set("sealed", false),
                     {.summary = "Reopened to " + intent.kind, .by = intent.by},
                     [act, sealAgain, done](const std::string& failure, std::int64_t /*seq*/) {
                         failure.empty() ? act(sealAgain) : done(unstorable("nothing was changed", failure));
                     });
}

void Run::remove(const Outcome& done) {
    m_workspaces.remove(false, [this, done](const Failure& left) {
        if (left) {
            done(left);
            return;
        }
        try {
            m_services.scores.keep(m_record);
        } catch (const Error& error) {
            done(error);
            return;
        }
        m_services.ledger.remove(id(), [this, done](const std::string& failure, std::int64_t /*seq*/) {
            if (failure.empty()) {
                m_listed = false;
                m_services.observer.runRemoved(id());
                m_screen.reset();
            }
            done(failure.empty() ? Failure()
                                 : refused("the run's evidence was not removed: " + failure, "Try again."));
        });
    });
}

} // namespace nodgate::server
