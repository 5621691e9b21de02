#pragma once

#include "app/daemon/journal.h"
#include "app/daemon/plan.h"
#include "app/loop/worker.h"

#include <deque>

namespace nodgate::server {

/// The daemon's side of a run's gate. The gate applies the policy; here each verdict gets its
/// durable receipt, and only then its answer. Asks go to the approval queue.
class GateSession {
public:
    struct Handlers {
        /// The gate serves. Called once, with the certificate that the agent must trust.
        std::function<void(const std::string& caCertificate)> ready;
        /// The gate cannot be kept up. The agent has no network from then on.
        std::function<void(const Error&)> failed;
    };

    GateSession(Services& services, Journal& journal, const Plan& plan, Fd listener, std::string token,
                Handlers handlers);
    ~GateSession();

    /// While paused, new requests get no verdict.
    void setPaused(bool paused);
    /// Ends the gate after the agent, giving results that are on their way a moment to arrive.
    void close(loop::Callback closed);

private:
    struct Request {
        std::int64_t gateId = 0;
        Json message;
        std::string summary;
        std::int64_t decisionSeq = 0; ///< Set once it is allowed.
        bool asking = false;
    };

    void startWorker();
    void workerEnded();
    void handle(rpc::Message& message);
    void begin(rpc::Message& message);
    void ask(std::int64_t number, std::string_view body);
    void settle(std::int64_t number, const supervisor::Answer& answer);
    void conclude(std::int64_t number, Verdict verdict, const std::string& by, Json extra,
                  const std::string& reason);
    void abandon(std::int64_t number, const std::string& by, const std::string& why);
    void recordResult(std::int64_t number, Json result);
    void abandonAll(const std::string& why);
    void forget(std::int64_t number);
    void record(Event event, Journal::Done done = {});
    Event decisionEvent(std::int64_t number, Verdict verdict, const std::string& by) const;

    Services& m_services;
    Journal& m_journal;
    const Plan& m_plan;
    Fd m_listener;
    std::string m_token;
    Handlers m_handlers;
    Json m_authority; ///< Kept so that a restarted gate signs with the CA that the agent trusts.
    int m_restarts = 0;

    // A request has the gate's id, and a number of its own that a restart does not reuse.
    std::map<std::int64_t, Request> m_requests;
    std::map<std::int64_t, std::int64_t> m_numbers;
    std::int64_t m_lastNumber = 0;
    std::size_t m_unstored = 0;
    bool m_paused = false;
    std::deque<rpc::Message> m_held;

    loop::Callback m_closed;
    loop::Timer m_closeTimer;
    std::unique_ptr<loop::Worker> m_worker;
    loop::Lifetime m_lifetime;
};

} // namespace nodgate::server
