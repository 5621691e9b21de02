#pragma once

#include "app/daemon/run/journal.h"
#include "core/policy/policy.h"
#include "core/rpc/message.h"

#include <deque>
#include <map>

namespace nodgate::server {

/// Has the last word on what a worker proposes. The worker applies the policy; here each verdict
/// gets its durable receipt, and only then its answer. Asks go to the approval queue.
class Arbiter {
public:
    struct Handlers {
        std::function<void(Json verdict)> answer;
        /// False while too many receipts wait for the disk, so that the agent is made to wait.
        std::function<void(bool)> setReading;
        std::function<void(const Json& findings, const std::string& host)> found;
        /// The last open request has been closed.
        loop::Callback idle;
    };
    struct Terms {
        std::string runName;
        bool unattended = false;
        const policy::Policy& policy; ///< Whichever is in force.
        std::int64_t& lastNumber;     ///< Shared by a run's arbiters.
    };

    Arbiter(Services& services, Journal& journal, Terms terms, Handlers handlers);
    Arbiter(const Arbiter&) = delete;
    Arbiter& operator=(const Arbiter&) = delete;
    ~Arbiter();

    /// Takes `request`, `cancel`, `result`, `finding` and `rejected`.
    void handle(rpc::Message& message);
    /// While held, new requests get no verdict.
    void setHeld(bool held);
    /// While a person types in the run's browser, receipts go without queries and digests of requests.
    void setDiscreet(bool discreet) { m_discreet = discreet; }
    /// Closes every open request, with a receipt.
    void abandonAll(const std::string& why);
    bool idle() const { return m_requests.empty(); }

private:
    struct Request {
        enum class Stage { Asking, Allowing, Denying };

        std::int64_t workerId = 0;
        Json message;
        std::string summary;
        Stage stage = Stage::Denying;
        bool shown = false; ///< A person saw it on the card that they answered.
        std::int64_t askedMs = 0;
        std::int64_t decisionSeq = 0; ///< Set once its allow is on disk.
    };

    void begin(rpc::Message& message);
    void ask(std::int64_t number, std::string_view body);
    void settle(std::int64_t number, const supervisor::Answer& answer);
    void conclude(std::int64_t number, Verdict verdict, const std::string& by, const Json& extra,
                  const std::string& reason);
    void deliver(std::int64_t number, Json verdict, const std::string& failure, std::int64_t seq);
    void abandon(std::int64_t number, const std::string& by, const std::string& why);
    void recordResult(std::int64_t number, const Json& result);
    void forget(std::int64_t number);
    void record(Event event, Journal::Done done = {});
    std::string summaryOf(const std::string& text) const;
    Event decisionEvent(std::int64_t number, Verdict verdict, const std::string& by) const;

    Services& m_services;
    Journal& m_journal;
    Terms m_terms;
    Handlers m_handlers;

    // A request has the worker's id, and a number of its own that a restart does not reuse.
    std::map<std::int64_t, Request> m_requests;
    std::map<std::int64_t, std::int64_t> m_numbers;
    std::size_t m_unstored = 0;
    bool m_holding = false;
    bool m_discreet = false;
    std::deque<rpc::Message> m_held;
    loop::Lifetime m_lifetime;
};

} // namespace nodgate::server
