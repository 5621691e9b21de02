#pragma once

#include "app/browser/port.h"
#include "app/browser/requests.h"

namespace nodgate::browser {

/// Stands between the agent and the browser, and does the daemon's errands there.
class Guard {
public:
    /// `settings` is the daemon's `configure` message. A remote browser has no `files`.
    Guard(rpc::Channel& daemon, const Json& settings, Fd listener, std::unique_ptr<Wire> browser,
          Files* files);

    /// Returns when the daemon has gone. Throws where the browser cannot be guarded any longer.
    void run();

private:
    void start();
    void handle(const Json& message);
    void close();

    rpc::Channel& m_daemon;
    Files* m_files;
    DevTools m_browser;
    Hearings m_hearings;
    Pages m_pages{m_browser};
    View m_view{m_daemon, m_browser, m_pages, m_hearings};
    Requests m_requests{m_browser, m_pages, m_hearings, m_view};
    Downloads m_downloads{m_browser, m_pages, m_hearings, m_view, m_files};
    Port m_port;
};

} // namespace nodgate::browser
