#pragma once

#include "app/daemon/supervisor.h"
#include "app/loop/worker.h"
#include "runtimes/runtime/ports.h"

namespace nodgate::server {

/// The life of nodgate-api. The daemon starts it, so that no gate can lead to its port, even for a moment.
class ApiProcess {
public:
    explicit ApiProcess(Supervisor& supervisor) : m_supervisor(supervisor) {}

    /// Takes `port`, `env` and `cwd`. Where `tie` is a socket, the API and it end together.
    void start(const Json& params, Fd tie, const Outcome& started);
    void stop();
    /// `{enabled, url, port, pid, token_file}`
    Json status() const;

private:
    struct Serving {
        runtime::Listener listener;
        Outcome started;
        std::int64_t pid = 0;
        std::optional<loop::Worker> worker;
        Fd tie;
        std::optional<loop::Watch> untied;
        loop::Lifetime lifetime;
    };

    void tellGates(std::uint16_t port, const loop::Callback& done);
    void launch(const Json& params);
    void end(const Error& cause);

    Supervisor& m_supervisor;
    std::unique_ptr<Serving> m_serving;
};

} // namespace nodgate::server
