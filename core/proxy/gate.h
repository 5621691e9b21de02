#pragma once

#include "core/base/fd.h"
#include "core/proxy/settings.h"

#include <memory>

namespace nodgate::proxy {

/// One run's filtering proxy: docs/network.md.
class Gate {
public:
    /// Makes the run's authority. It starts no thread and reads nothing from the agent, so the
    /// process can be confined afterwards. Throws where the settings cannot be used.
    explicit Gate(Settings settings);
    ~Gate();

    /// Links up with the run's helper through the `door`. Without it, no command or sender is known.
    void reachHelper(Fd door);
    /// Says `ready` to the daemon, then serves the listening socket until the daemon's closes.
    void serve(Fd daemon, Fd listener);

private:
    class Server;
    std::unique_ptr<Server> m_server;
};

} // namespace nodgate::proxy
