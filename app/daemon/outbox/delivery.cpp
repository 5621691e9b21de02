#include "app/daemon/outbox/delivery.h"

#include "core/base/clock.h"
#include "core/base/steady.h"
#include "core/telemetry/progress.h"

#include <algorithm>

namespace nodgate::server {
namespace {

constexpr std::int64_t firstRestartMs = 500;
constexpr std::int64_t slowestRestartMs = 60'000;

} // namespace

Delivery::Delivery(const Paths& paths, fs::path folder, runtime::Environment environment, Prepare prepare)
    : m_paths(paths), m_folder(std::move(folder)), m_environment(std::move(environment)),
      m_prepare(std::move(prepare)) {
    start();
}

void Delivery::start() {
    m_again.stop();
    m_preparing = true;
    m_startedMs = steadyMs();
    const Ready ready = m_lifetime.bind([this](const Failure& failure, const Json& settings) {
        m_preparing = false;
        try {
            failure ? ended(failure) : launch(settings);
        } catch (const Error& error) {
            ended(error);
        }
    });
    try {
        m_prepare(ready);
    } catch (const Error& error) {
        ready(error, {});
    }
}

void Delivery::launch(const Json& settings) {
    m_courier = std::make_unique<loop::Worker>(
        "nodgate-courier", m_environment,
        loop::Link::Handlers{.message =
                                 [this](rpc::Message& last) {
                                     ended(last.head.has("error")
                                               ? std::optional(rpc::errorFromJson(last.head["error"]))
                                               : std::nullopt);
                                 },
                             .closed = [this] { ended(refused("nodgate-courier ended unexpectedly")); },
                             .drained = [this] { catchUp(); }});
    m_courier->send("serve", Json::object({{"database", m_paths.database().string()},
                                           {"folder", m_folder.string()},
                                           {"destinations", Json::array({settings})}}));
    m_problem.clear();
    m_approvalsDue = !m_approvals.isNull();
}

void Delivery::ended(const Failure& failure) {
    m_courier.reset();
    m_problem = failure ? describe(*failure) : "";
    m_problemMs = nowMs();
    const bool lasted = steadyMs() - m_startedMs > slowestRestartMs;
    m_delayMs = std::clamp(lasted ? 0 : 2 * m_delayMs, firstRestartMs, slowestRestartMs);
    m_again.start(m_delayMs);
}

/// Nothing queues up behind a courier that does not read: it gets the latest once it does.
void Delivery::catchUp() {
    if (!m_courier || m_courier->backlog() > 0) {
        return;
    }
    if (std::exchange(m_approvalsDue, false)) {
        m_courier->send("approvals", Json::object({{"approvals", m_approvals}}));
    }
    if (std::exchange(m_receiptsDue, false)) {
        m_courier->send("receipts");
    }
}

void Delivery::receiptsAdded() {
    m_receiptsDue = true;
    catchUp();
}

void Delivery::approvalsChanged(const Json& approvals) {
    m_approvals = approvals;
    m_approvalsDue = true;
    catchUp();
}

void Delivery::retry() {
    if (m_courier) {
        m_courier->send("retry");
    } else if (!m_preparing) {
        start();
    }
}

Json Delivery::status(std::int64_t end) const {
    telemetry::Progress progress{.position = end};
    try {
        progress = telemetry::Progress::load(m_folder);
    } catch (const Error& error) {
        progress.error = describe(error);
        progress.errorMs = nowMs();
    }
    if (!m_problem.empty()) {
        progress.error = m_problem;
        progress.errorMs = m_problemMs;
    }
    return progress.status(end);
}

} // namespace nodgate::server
