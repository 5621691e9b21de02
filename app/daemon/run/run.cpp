// What clients can do with a run.

#include "app/daemon/run/run.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::server {

void addWarning(Json& record, const std::string& sentence) {
    if (std::ranges::count(record["warnings"].items(), Json(sentence)) == 0) {
        record.set("warnings", Json(record["warnings"]).push(sentence));
    }
}

void Run::requireRunning() const {
    if (!running()) {
        const bool starting = m_record["state"].str() == "starting";
        throw refused("run " + id() + (starting ? " has not started yet" : " has ended"),
                      starting ? "Try again in a moment."
                               : "`nodgate run --resume " + id() + "` starts it again.");
    }
}

Execution& Run::execution() {
    requireRunning();
    return *m_execution;
}

void Run::requireFiles() const {
    if (m_record["files_removed"].boolean()) {
        throw refused("run " + id() + " was disposable, so its files are gone",
                      "`nodgate run --fork " + id() + "` makes them anew from a checkpoint.");
    }
}

void Run::update(const Json& members) {
    for (const auto& [key, value] : members.members()) {
        m_record.set(key, value);
    }
    // A finished run's record is stored with its seal.
    if (running()) {
        m_services.ledger.putRun(m_record);
    }
    m_services.observer.runChanged(m_record);
}

void Run::checkpointNow() {
    if (m_checkpoints.giveWayToStarts(m_services.lastStartMs)) {
        return;
    }
    m_turns.take([this](const loop::Turns::Turn& turn) {
        if (running()) {
            m_checkpoints.take("automatic", true, [this, turn](const Failure& failure, const Snapshot&) {
                // A lost link is shown as such, and passes.
                if (!failure || m_record["link"].str() == "lost") {
                    m_checkpoints.scheduleNext();
                    return;
                }
                addWarning(m_record, "A checkpoint failed: " + describe(*failure));
                m_services.observer.runChanged(m_record);
            });
        }
    });
}

void Run::pause(const std::string& by, const std::string& summary, const Outcome& done) {
    requireRunning();
    if (m_paused || m_stopping) {
        done(std::nullopt);
        return;
    }
    // Pause and stop only take power away, so they act even where no receipt can be stored.
    m_paused = true;
    m_execution->pause();
    refreshState();
    m_journal.add({.kind = "pause", .summary = summary, .by = by},
                  [done](const std::string& /*failure*/, std::int64_t /*seq*/) { done(std::nullopt); });
}

void Run::resume(const std::string& by, const Outcome& done) {
    requireRunning();
    if (!m_paused || m_stopping) {
        done(std::nullopt);
        return;
    }
    m_journal.add({.kind = "resume", .summary = "Resumed", .by = by},
                  [this, done](const std::string& failure, std::int64_t /*seq*/) {
                      if (!failure.empty()) {
                          done(unstorable("the run stays paused", failure));
                          return;
                      }
                      m_paused = false;
                      setFrozen(m_frozen);
                      refreshState();
                      done(std::nullopt);
                  });
}

void Run::setFrozen(bool frozen) {
    m_frozen = frozen;
    if (running() && !m_stopping) {
        m_frozen || m_paused ? m_execution->pause() : m_execution->resume();
    }
}

void Run::recallSecrets(const runtime::Environment& environment) {
    const auto isSet = [&environment](const Json& name) { return environment.contains(name.str()); };
    if (!knowsSecrets() && std::ranges::all_of(m_record["secrets"].items(), isSet)) {
        std::vector<std::string> values;
        for (const std::string& name : m_record["secrets"].toStrings()) {
            values.emplace_back(trimmed(environment.at(name)));
        }
        m_journal.setMasker(Masker(values));
        m_secretsKnown = true;
    }
}

void Run::stop(const std::string& by, const std::string& summary) {
    if (m_finished || std::exchange(m_stopping, true)) {
        return;
    }
    if (running() || m_record["state"].str() == "starting") {
        m_record.set("stopped_by", by);
    }
    if (running()) {
        m_journal.add({.kind = "stop", .summary = summary, .by = by});
        if (by == "nodgate") {
            addWarning(m_record, summary + ".");
        }
    }
    if (m_execution) {
        m_execution->stop();
    } else if (!m_listed && !m_startFailure && m_plan && m_plan->runtime->workspaceMode() == "clone") {
        // Half a clone lies in the run's own folder, unlike half a worktree.
        m_workspaces.abandon(stoppedEarly());
    }
}

void Run::refreshState() {
    if (!running()) {
        return;
    }
    const char* const active = m_services.approvals.waits(id()) ? "waiting" : "running";
    const std::string state = m_paused ? "paused" : active;
    if (state != m_record["state"].str()) {
        m_record.set("state", state);
        m_services.observer.runChanged(m_record);
    }
}

ScreenSession& Run::screen() {
    if (!m_screen) {
        m_screen = std::make_shared<ScreenSession>(m_services, id(), ScreenSession::Source());
    }
    return *m_screen;
}

void Run::releaseIdleScreen() {
    // Later, since the caller may be one of the screen's own callbacks.
    loop::post(m_lifetime.bind([this] {
        if (m_finished && m_screen && !m_screen->inUse()) {
            m_screen.reset();
        }
    }));
}

void Run::diff(const std::string& only, const Workspaces::Compared& done) {
    const bool sealed = m_finished && m_record["sealed"].boolean() && m_record["diff_error"].str().empty();
    const Json::Array& repos = m_record["repos"].items();
    if (!only.empty() &&
        std::ranges::none_of(repos, [&only](const Json& repo) { return repo["name"].str() == only; })) {
        throw refused("run " + id() + " has no repository called " + only,
                      "`nodgate show " + id() + "` lists them.");
    }
    if (sealed && (only.empty() || repos.size() == 1)) {
        done(std::nullopt, sealedDiff());
        return;
    }
    m_workspaces.compare(sealed ? m_record["tree"].str() : "", only,
                         [this, done](const Failure& failure, Diff diff) {
                             diff.patch = m_journal.masker().mask(diff.patch);
                             done(failure, diff);
                         });
}

void Run::wakeOutputWaiters() {
    for (const loop::Callback& waiter : std::exchange(m_outputWaiters, {})) {
        waiter();
    }
}

} // namespace nodgate::server
