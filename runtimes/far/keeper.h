#pragma once

#include "runtimes/far/far_run.h"

namespace nodgate::far {

/// In the run's folder, which is the working directory.
constexpr const char* keeperSocket = "keeper.sock";

/// Stays on the far machine for the length of a run, and holds its processes and its end of the tunnel
/// while connections come and go.
class Keeper {
public:
    Keeper(std::string token, Fd door);
    ~Keeper();

    /// Until it is told to leave, or has been alone for the run's time to live.
    void run();

private:
    struct Visitor {
        rpc::Channel channel;
        Fd input;
    };

    void admit();
    void hear(int socket);
    void handle(const Json& message);
    tunnel::End open(const Json& purpose);
    tunnel::End serveFiles() const;

    std::string m_token;
    Fd m_door;
    tunnel::Tunnel m_tunnel;
    FarRun m_run;
    std::map<int, Visitor> m_visitors;
    std::optional<rpc::Channel> m_attached; ///< The process whose input and output the tunnel has.
    std::vector<fs::path> m_roots;
    std::chrono::seconds m_patience{120};
    bool m_leaving = false;
};

} // namespace nodgate::far
