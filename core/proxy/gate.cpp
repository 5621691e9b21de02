#include "core/proxy/gate.h"

#include "core/proxy/commands/exec_gate.h"
#include "core/proxy/connection.h"

namespace nodgate::proxy {

class Gate::Server {
public:
    explicit Server(Settings settings) : m_services(std::move(settings)) {}

    void reachHelper(Fd door) {
        m_services.helper->start(std::move(door),
                                 [this](const rpc::Message& message) { m_starts.handle(message); });
    }

    void serve(Fd daemon, Fd listener) {
        setNonBlocking(listener.get());
        m_services.entrance.open(listener.get());
        m_listener.assign(listener.release());
        const tls::Authority& authority = m_services.interceptor.authority();
        m_services.daemon->start(
            std::move(daemon),
            Json::object(
                {{"type", "ready"}, {"ca_cert", authority.certificatePem()}, {"ca_key", authority.keyPem()}}),
            [this](const Json& message) {
                if (message["type"].str() == "api") {
                    m_services.apiPort = message["api_port"].integer();
                    return;
                }
                message["type"].str() == "secrets" ? m_services.changeSecrets(message)
                                                   : change(Settings::fromJson(message));
            });
        awaitClient();
        m_services.loop.run();
    }

private:
    /// How many clients past the limit may be hearing so at one time. The others wait in the kernel.
    static constexpr std::size_t refusalRoom = 64;
    static constexpr auto restTime = std::chrono::milliseconds(50);

    void change(const Settings& settings) {
        m_services.change(settings);
        m_services.clearances = {};
        // A copy, since a connection that is cut may leave.
        for (const auto& entry : decltype(m_connections)(m_connections)) {
            entry.second->onPolicy();
        }
    }

    void awaitClient() {
        m_listener.async_wait(Descriptor::wait_read, [this](WaitError) {
            if (acceptAll()) {
                awaitClient();
            } else {
                m_rest.expires_after(restTime);
                m_rest.async_wait([this](WaitError) { awaitClient(); });
            }
        });
    }

    /// False where the gate has no room for more just now.
    bool acceptAll() {
        while (m_connections.size() < m_services.limits.connections + refusalRoom &&
               !m_services.daemon->congested()) {
            Fd socket = m_services.entrance.next();
            if (!socket) {
                return errno == EAGAIN || errno == ECONNABORTED;
            }
            admit(std::move(socket));
        }
        return false;
    }

    void admit(Fd socket) {
        const auto connection =
            std::make_shared<Connection>(m_services, std::move(socket),
                                         [this](const Connection& closed) { m_connections.erase(&closed); });
        m_connections.emplace(connection.get(), connection);
        connection->start();
        if (const std::size_t limit = m_services.limits.connections; m_connections.size() > limit) {
            connection->reject(
                {503, "limit.connections",
                 "this run has " + std::to_string(limit) + " connections open, which is the limit",
                 "Close some, or make fewer requests at a time."});
        }
    }

    Services m_services;
    ExecGate m_starts{m_services};
    Descriptor m_listener{m_services.loop.get_executor()};
    Timer m_rest{m_services.loop.get_executor()};
    std::unordered_map<const Connection*, std::shared_ptr<Connection>> m_connections;
};

Gate::Gate(Settings settings) : m_server(std::make_unique<Server>(std::move(settings))) {}

Gate::~Gate() = default;

void Gate::reachHelper(Fd door) {
    m_server->reachHelper(std::move(door));
}

void Gate::serve(Fd daemon, Fd listener) {
    m_server->serve(std::move(daemon), std::move(listener));
}

} // namespace nodgate::proxy
