#pragma once

#include "app/daemon/firewall/arbiter.h"
#include "app/loop/worker.h"

namespace nodgate::server {

/// A worker that stands between an agent and something else, with the arbiter of what it proposes.
class Guard {
public:
    struct Handlers {
        /// Whatever is not for the arbiter.
        std::function<void(const Json& message)> message;
        std::function<void(const Json& findings, const std::string& host)> found;
        loop::Callback idle;
        loop::Callback ended;
        /// For the types that begin with "browser.", which have bodies.
        std::function<void(rpc::Message&)> browser;
    };

    Guard(Services& services, Journal& journal, Arbiter::Terms terms, Handlers handlers);

    /// `descriptors` become the worker's 4 and up.
    void start(std::string_view program, const runtime::Environment& environment,
               const std::vector<int>& descriptors);
    /// Takes a worker that has started already.
    void adopt(std::unique_ptr<loop::Worker> worker);
    /// Kills the worker, and closes its open requests.
    void end(const std::string& why);
    bool alive() const { return m_worker != nullptr; }
    void send(std::string_view type, Json members);
    Arbiter& arbiter() { return m_arbiter; }

private:
    Handlers m_handlers;
    Arbiter m_arbiter;
    std::unique_ptr<loop::Worker> m_worker;
};

} // namespace nodgate::server
