// Storing a workflow's end and its seal, for as long as that takes.

#include "app/daemon/supervisor.h"
#include "core/base/clock.h"

namespace nodgate::server {

Json Workflow::endedRecord() const {
    Json record = m_progress.nodes().empty() ? m_stored : workflowRecord(id(), m_progress, "");
    if (record.has("warnings")) {
        record.set("warnings", Json::array()); // Those of an earlier try.
    }
    return record.set("state", m_ending->state)
        .set("error", m_ending->error)
        .set("ended_ms", m_ending->timeMs);
}

void Workflow::seal(const loop::Callback& done) {
    const auto tried = [this, done](const std::string& failure, std::int64_t /*seq*/) {
        sealTried(failure);
        done();
    };
    const auto sealChain = [this, tried] {
        m_journal.seal(endedRecord().set("sealed", true), {}, Json::object({{"state", m_ending->state}}),
                       tried);
    };
    if (m_ending->noted) {
        sealChain();
        return;
    }
    // A chain that was sealed without this receipt would not prove the state that its record claims.
    const std::string& state = m_ending->state;
    note({.kind = "end",
          .summary = std::string("The workflow ") + (state == "stopped" ? "was " : "") + state,
          .by = "nodgate",
          .detail = Json::object({{"state", state}, {"error", m_ending->error}})},
         [this, tried, sealChain](const Failure& lost) {
             m_ending->noted = !lost;
             m_ending->timeMs = m_ending->timeMs == 0 ? nowMs() : m_ending->timeMs;
             lost ? tried(m_supervisor.services().lastLoss, 0) : sealChain();
         });
}

void Workflow::sealTried(const std::string& failure) {
    m_stored = endedRecord().set("sealed", failure.empty());
    if (failure.empty()) {
        m_ending.reset();
        m_reseal.succeeded();
    } else {
        m_stored.set("warnings", Json::array({"It could not be sealed (" + failure +
                                              "). It is tried again until it is."}));
        m_reseal.failed();
    }
}

void Workflow::sealIfDue() {
    m_turns.take([this](const loop::Turns::Turn& turn) {
        // It may have been resumed or removed meanwhile.
        if (m_ending && m_finished && m_listed) {
            seal([this, turn] { changed(); });
        }
    });
}

} // namespace nodgate::server
