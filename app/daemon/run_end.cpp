// The second half of a run's life: from its agent's exit to the seal.

#include "app/daemon/run.h"
#include "core/base/clock.h"
#include "core/supervisor/redact.h"

#include <csignal>

namespace nodgate::server {

Run::Run(Services& services, Json record)
    : m_services(services), m_record(std::move(record)), m_journal(services, m_record["id"].str(), Masker()),
      m_changes(directory()), m_listed(true), m_finished(m_record["sealed"].boolean()) {
    if (m_finished) {
        return;
    }
    // Its helper killed the agent when the old daemon's socket closed.
    const std::string cause = "the daemon ended before the run was sealed, and the agent with it";
    m_record.set("state", "failed").set("exit_code", 128 + SIGKILL).set("ended_ms", nowMs());
    m_record.set("error", cause + ". Its work and its evidence up to then are kept.");
    m_journal.add({.kind = "failed", .summary = cause, .by = "nodgate"});
    m_changes.compare(
        [this](const std::optional<Error>& failure, const Diff& diff) { seal(m_record, failure, diff); });
}

void Run::end(int status, const std::optional<Error>& failure) {
    // Clients see the final state together with the seal, so an ended run always exports whole.
    Json record = m_record;
    const int code = failure ? static_cast<int>(Error::Kind::CannotStart) : status;
    record.set("state", failure ? "failed" : "exited").set("exit_code", code).set("ended_ms", nowMs());
    m_startFailure = failure;
    if (failure) {
        record.set("error", m_journal.masker().mask(describe(*failure)));
    }
    m_journal.add(
        {.kind = failure ? "failed" : "exit",
         .summary = failure ? failure->what() : "The agent exited with status " + std::to_string(code),
         .by = "nodgate",
         .detail = Json::object({{"exit_code", code}})});
    m_changes.compare([this, record](const std::optional<Error>& diffFailure, const Diff& diff) {
        seal(record, diffFailure, diff);
    });
}

void Run::seal(Json record, const std::optional<Error>& diffFailure, const Diff& diff) {
    const auto warn = [](Json& target, const std::string& sentence) {
        target.set("warnings", Json(target["warnings"]).push(sentence));
    };
    Json detail = Json::object({{"exit_code", record["exit_code"]}});
    if (diffFailure) {
        detail.set("diff_error", diffFailure->what());
        record.set("diff_error", diffFailure->what());
        warn(record, "The evidence holds no diff: " + describe(*diffFailure));
    }
    const Json omissions = supervisor::redacted(diff.warnings, m_journal.masker());
    for (const Json& omission : omissions.items()) {
        warn(record, omission.str());
    }
    if (!omissions.items().empty()) {
        detail.set("diff_warnings", omissions);
        record.set("diff_warnings", omissions);
    }
    try {
        m_changes.keepFileList(diff.files);
    } catch (const Error& error) {
        warn(record, "The list of changed files was not kept: " + describe(error));
    }
    record.set("sealed", true).set("changed_files", diff.files.items().size());
    m_journal.seal(record, diff.patch, detail,
                   [this, record, warn](const std::string& failure, std::int64_t /*seq*/) {
                       m_record = record;
                       if (!failure.empty()) {
                           m_record.set("sealed", false);
                           warn(m_record, "The run could not be sealed (" + failure +
                                              "). The next daemon to start tries again.");
                       }
                       finish();
                   });
}

void Run::finish() {
    m_finished = true;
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

} // namespace nodgate::server
