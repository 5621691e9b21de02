#pragma once

#include "app/bridge/chute.h"

namespace nodgate::bridge {

/// This machine's end of a remote run's tunnel. It joins the daemon's descriptors to streams, and lets
/// through only a few short messages, so that the daemon reads nothing of the far machine's own making.
class Bridge {
public:
    /// `hatch` brings one descriptor for each `take` on `daemon`, which keeps them in order with the rest.
    Bridge(Fd daemon, Fd hatch);

    /// Until the daemon has gone.
    void run();

private:
    void hearDaemon();
    void take(const Json& purpose);
    void openAwaited(const Json& purpose, Fd descriptor);
    void publish(const Json& purpose, Fd listener);
    void hearDoor();
    void hearFar(const Json& message);
    void reportExit();
    void tell(const Json& message);

    rpc::Channel m_daemon;
    rpc::Channel m_hatch;
    tunnel::Tunnel m_tunnel;
    std::optional<Chute> m_chute;
    std::optional<rpc::Channel> m_door;
    std::vector<Fd> m_published;
    int m_undelivered = 0; ///< Streams whose last bytes must go before the word of the run's end.
    int m_farMessages = 0;
    Json m_exit;
    bool m_attended = true;
};

} // namespace nodgate::bridge
