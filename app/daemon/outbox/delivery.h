#pragma once

#include "app/daemon/job.h"
#include "core/base/paths.h"

namespace nodgate::server {

/// Keeps a courier running for one destination. It never waits for it.
class Delivery {
public:
    using Ready = std::function<void(const Failure& failure, const Json& settings)>;
    /// Gives the destination's settings with its credentials, now or later. It may throw.
    using Prepare = std::function<void(const Ready&)>;

    /// `folder` holds its progress.
    Delivery(const Paths& paths, fs::path folder, runtime::Environment environment, Prepare prepare);

    void receiptsAdded();
    /// `approvals` are all that wait.
    void approvalsChanged(const Json& approvals);
    /// Ends any wait for the next try.
    void retry();
    /// Where the receipts go up to the position `end`.
    Json status(std::int64_t end) const;

private:
    void start();
    void launch(const Json& settings);
    void ended(const Failure& failure);
    void catchUp();

    const Paths& m_paths;
    fs::path m_folder;
    runtime::Environment m_environment;
    Prepare m_prepare;
    std::unique_ptr<loop::Worker> m_courier;
    Json m_approvals;
    bool m_approvalsDue = false;
    bool m_receiptsDue = false;
    bool m_preparing = false;
    std::string m_problem; ///< Why there is no courier.
    std::int64_t m_problemMs = 0;
    std::int64_t m_startedMs = 0;
    std::int64_t m_delayMs = 0;
    loop::Timer m_again{[this] { start(); }};
    loop::Lifetime m_lifetime;
};

} // namespace nodgate::server
