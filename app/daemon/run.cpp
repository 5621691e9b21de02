// What clients can do with a run.

#include "app/daemon/run.h"

namespace nodgate::server {

void Run::requireRunning() const {
    if (!hasConsole()) {
        const bool starting = m_record["state"].str() == "starting";
        throw refused("run " + id() + (starting ? " has not started yet" : " has ended"),
                      "`nodgate show " + id() + "` gives its state.");
    }
}

void Run::pause(const std::string& by, const Outcome& done) {
    requireRunning();
    if (m_execution->paused() || m_stopping) {
        done(std::nullopt);
        return;
    }
    // Pause and stop only take power away, so they act even where no receipt can be stored.
    m_execution->pause();
    refreshState();
    m_journal.add({.kind = "pause", .summary = "Paused", .by = by},
                  [done](const std::string& /*failure*/, std::int64_t /*seq*/) { done(std::nullopt); });
}

void Run::resume(const std::string& by, const Outcome& done) {
    requireRunning();
    if (!m_execution->paused() || m_stopping) {
        done(std::nullopt);
        return;
    }
    m_journal.add({.kind = "resume", .summary = "Resumed", .by = by},
                  [this, done](const std::string& failure, std::int64_t /*seq*/) {
                      if (!failure.empty()) {
                          done(refused("the run stays paused, since no receipt can be stored: " + failure,
                                       "Free some disk space and try again."));
                          return;
                      }
                      if (m_execution && !m_stopping) {
                          m_execution->resume();
                          refreshState();
                      }
                      done(std::nullopt);
                  });
}

void Run::stop(const std::string& by, const std::string& summary) {
    if (m_finished || std::exchange(m_stopping, true)) {
        return;
    }
    if (hasConsole()) {
        m_journal.add({.kind = "stop", .summary = summary, .by = by});
        if (by == "nodgate") {
            m_record.set("warnings", Json(m_record["warnings"]).push(summary + "."));
        }
    }
    if (m_execution) {
        m_execution->stop();
    }
}

void Run::refreshState() {
    if (!hasConsole()) {
        return;
    }
    const char* const active = m_services.approvals.waits(id()) ? "waiting" : "running";
    const std::string state = m_execution->paused() ? "paused" : active;
    if (state != m_record["state"].str()) {
        m_record.set("state", state);
        m_services.observer.runChanged(m_record);
    }
}

Console& Run::console() {
    requireRunning();
    return m_execution->console();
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

void Run::diff(const Changes::Compared& done) {
    if (m_record["sealed"].boolean() && !m_record.has("diff_error")) {
        done(std::nullopt, {m_changes.keptFileList(), m_services.store.file(id(), "changes.patch"),
                            m_record["diff_warnings"]});
        return;
    }
    m_changes.compare([this, done](const std::optional<Error>& failure, const Diff& diff) {
        done(failure, {diff.files, m_journal.masker().mask(diff.patch), diff.warnings});
    });
}

void Run::wakeOutputWaiters() {
    for (const loop::Callback& waiter : std::exchange(m_outputWaiters, {})) {
        waiter();
    }
}

} // namespace nodgate::server
