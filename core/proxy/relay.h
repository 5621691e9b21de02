#pragma once

#include "core/proxy/hearing.h"

namespace nodgate::proxy {

/// Takes over a connection that no longer speaks HTTP, and passes its messages both ways. The
/// connection owns it, and tells it of changes in the client's stream.
class Relay : public Stream::Observer, public std::enable_shared_from_this<Relay> {
public:
    Relay(Services& services, std::shared_ptr<Stream> client)
        : m_services(services), m_client(std::move(client)) {}

    void onStreamChange() final;
    /// Ends the connection if the new policy would not allow it.
    void onPolicy();

protected:
    /// Does whatever can be done. A Failure that it throws ends the connection.
    virtual void advance() = 0;
    virtual std::optional<Failure> revoked() const = 0;
    /// Drops what waits, and tells the peers why the connection ends, where there is a failure.
    virtual void takeLeave(const std::optional<Failure>& failure) = 0;

    /// Closes both sides, and reports the result.
    void finish(const std::optional<Failure>& failure = {});
    bool finished() const { return m_finished; }
    /// Throws a Failure past a budget.
    void spend(const Budgets::Cost& cost);

    Services& m_services;
    std::shared_ptr<Stream> m_client;
    Upstream m_upstream;
    Subject m_subject;
    Result m_result;

private:
    Clock::time_point m_began = Clock::now();
    bool m_finished = false;
};

} // namespace nodgate::proxy
