#pragma once

#include "core/proxy/database/statements.h"
#include "core/proxy/dialer.h"
#include "core/proxy/relay.h"

namespace nodgate::proxy {

/// A PostgreSQL client's connection: it reads the startup packet, has the connection judged, dials
/// the server, and then passes messages as Statements directs.
class DatabaseRelay final : public Relay {
public:
    /// `tunnel` is where the client's CONNECT led; the password was checked there.
    DatabaseRelay(Services& services, std::shared_ptr<Stream> client, std::optional<Endpoint> tunnel,
                  Sender sender);

    /// Whether a connection's first bytes are PostgreSQL's. No HTTP or TLS begins so.
    static bool recognises(std::string_view start) { return start.starts_with('\0'); }

private:
    enum class Phase { Greeting, Opening, Open };

    void advance() override;
    std::optional<Failure> revoked() const override;
    void takeLeave(const std::optional<Failure>& failure) override;

    void greet();
    void open(std::string_view packet);
    Endpoint chooseTarget() const;
    void hearSettings();
    void dial(const Destination& destination, std::string packet);
    void cancel(std::string_view packet);

    bool pumpClient();
    bool readClient();
    void carryOut(Statements::Step step);
    void hear(policy::Decision decision);
    bool pumpServer();
    std::string takeFromServer(postgres::Message message);

    std::optional<Endpoint> m_tunnel;
    Sender m_sender;
    Phase m_phase = Phase::Greeting;
    postgres::Startup m_startup;
    Attempt m_connection;
    policy::Decision m_decision;
    Destination m_destination;
    std::shared_ptr<Dialer> m_dialer;
    std::string m_cancelKey;

    Statements m_statements;
    postgres::Message m_message; ///< The client's, while it is read or judged.
    std::optional<std::size_t> m_messageSize;
    Reservation m_reservation;
    Attempt m_attempt;
    std::optional<Hearing> m_hearing;
    std::optional<Attempt> m_running; ///< The latest statement that was heard and passed.
    policy::Decision m_allowed{Verdict::Allow};
    std::uint64_t m_allowedIn = 0; ///< The policy's generation then.
    std::size_t m_counted = 0;     ///< How much of the server's input is in the budget.
    std::size_t m_passing = 0;     ///< What is left of a server's message that passes unread.
    bool m_cancelling = false;
    bool m_receipted = false; ///< The daemon knows of the connection.
};

} // namespace nodgate::proxy
