#pragma once

#include "app/daemon/connection.h"

#include <list>

namespace nodgate::server {

/// The clients that see a browser. A slow one misses frames, and gets the newest when it has caught up.
class BrowserWatchers {
public:
    /// `wanted` hears whether anyone watches.
    explicit BrowserWatchers(std::function<void(bool)> wanted);

    void add(Connection& client);
    void remove(const Connection& client);
    void show(rpc::Message frame);

private:
    struct Watcher {
        std::weak_ptr<Connection> client;
        bool behind = true;
    };

    void deliver();

    std::function<void(bool)> m_wanted;
    std::list<Watcher> m_watchers;
    rpc::Message m_frame;
    loop::Timer m_again;
};

} // namespace nodgate::server
