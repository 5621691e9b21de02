#pragma once

#include "app/daemon/api_process.h"
#include "app/daemon/connection.h"
#include "app/daemon/outbox/outbox.h"
#include "app/daemon/supervisor.h"

namespace nodgate::server {

/// The control socket: takes clients, passes on their requests, and tells them what changes.
class Server : public Observer {
public:
    explicit Server(const Paths& paths);

    Supervisor& supervisor() { return m_supervisor; }
    ApiProcess& api() { return m_api; }
    Outbox& outbox() { return m_outbox; }
    void watch(Connection& connection, Run& run);
    void unwatch(Connection& connection, Run& run);
    /// Seals every run, calls `done`, and ends the event loop.
    void shutDown(const std::string& by, const loop::Callback& done);

    void runChanged(const Json& run) override;
    void runRemoved(const std::string& run) override;
    void workflowChanged(const Json& workflow) override;
    void workflowRemoved(const std::string& workflow) override;
    void receiptAdded(const std::string& run, std::int64_t seq) override;
    void approvalsChanged() override;
    void grantsChanged() override { broadcast(Json::object({{"event", "grants.changed"}})); }
    void identitiesChanged() override { broadcast(Json::object({{"event", "identities.changed"}})); }
    void frameDrawn(const std::string& run, std::string_view frame, bool full, std::int64_t number) override;

private:
    void accept();
    void handle(const std::shared_ptr<Connection>& connection, const rpc::Message& message);
    void drop(const std::shared_ptr<Connection>& connection);
    void caughtUp(Connection& connection);
    void leaveIfAlone();
    void broadcast(const Json& event);

    std::vector<std::shared_ptr<Connection>> m_connections;
    std::map<std::string, std::int64_t> m_newReceipts;
    loop::Timer m_receiptTimer;
    Supervisor m_supervisor;
    Outbox m_outbox{m_supervisor.services().paths};
    ApiProcess m_api{m_supervisor};
    Fd m_listener;
    loop::Watch m_incoming;
    loop::Timer m_acceptAgain;
    bool m_leaving = false;
    loop::Timer m_leaveTimer;
};

} // namespace nodgate::server
