#pragma once

#include "app/daemon/outcome.h"
#include "app/loop/worker.h"

namespace nodgate::server {

/// Gives a worker one message and takes one reply, within a time limit. Destroying the job kills the worker.
class Job {
public:
    /// `failure` is set where the worker reported one, or ended without a reply. It may destroy the job.
    using Done = std::function<void(const Failure& failure, rpc::Message& reply)>;

    /// `extra` become the worker's descriptors 4 and up.
    Job(const std::string& program, const runtime::Environment& environment, std::string_view type,
        Json members, Done done, const std::vector<int>& extra = {}, int minutes = 10);
    /// The same with a worker of `program` that has started already.
    Job(const std::string& program, std::unique_ptr<loop::Worker> worker, std::string_view type, Json members,
        Done done, int minutes = 10);
    /// The worker, once it has answered. The caller sets its handlers, or destroys it.
    std::unique_ptr<loop::Worker> release() { return std::move(m_worker); }
    /// Calls back with this failure now.
    void abandon(const Error& failure);

private:
    void finish(const Failure& failure, rpc::Message& reply);

    Done m_done;
    loop::Timer m_deadline;
    std::unique_ptr<loop::Worker> m_worker;
};

} // namespace nodgate::server
