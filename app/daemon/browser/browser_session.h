#pragma once

#include "app/daemon/browser/browser_watchers.h"
#include "app/daemon/firewall/guard.h"
#include "app/daemon/planning/plan.h"
#include "runtimes/browser/profiles.h"

namespace nodgate::server {

/// A run's browser: Chromium or a remote one, the worker that guards it, and what a person does with it.
class BrowserSession {
public:
    struct Handlers {
        /// The agent can connect.
        loop::Callback ready;
        std::function<void(const Error&)> failed;
        std::function<void(bool on)> takenOver;
    };

    /// Takes the run's kept profile, and throws where another run has it.
    BrowserSession(Services& services, Journal& journal, const Plan& plan, Guard& guard, Handlers handlers);
    ~BrowserSession();

    /// `settings` is the gate's configuration.
    void start(Json settings, int gateListener, const std::string& caCertificate);
    /// Takes the worker's messages whose type begins with "browser.".
    void handle(rpc::Message& message);
    void workerEnded();
    void setPaused(bool paused);
    /// Takes a last screenshot, lets a kept profile be written, and calls back once Chromium has gone.
    void close(loop::Callback closed);
    /// The process whose descendants are Chromium's; nothing while there is none.
    std::optional<pid_t> root() const {
        return m_chromiumEnded ? std::optional(m_chromium->pid()) : std::nullopt;
    }
    bool closed() const { return m_stage == Stage::Closed; }

    // Each of these throws where the browser cannot do it now.
    void watch(Connection& client, bool on);
    void takeOver(bool on, const std::string& by, const Call& call);
    void input(const Json& input);
    void screenshot(const std::string& by, const Call& call);

private:
    enum class Stage { Starting, Open, Closing, Closed };

    void requireOpen(bool moving) const;
    void publish();
    void fail(const Error& error);
    void chromiumEnded();
    void endChromium(bool gently);
    void finishClosing();
    void keepPicture(rpc::Message& message);
    void failScreenshots(const Error& error);

    Services& m_services;
    Journal& m_journal;
    const Plan& m_plan;
    Guard& m_guard;
    Handlers m_handlers;
    Stage m_stage = Stage::Starting;
    Json m_place = Json::object({{"url", ""}, {"title", ""}});
    bool m_takenOver = false;

    std::optional<runtime::KeptProfile> m_profile;
    runtime::ErrorCapture m_errors;
    std::unique_ptr<runtime::Child> m_chromium;
    std::optional<loop::Watch> m_chromiumEnded;
    std::optional<std::vector<pid_t>> m_frozen;
    loop::Callback m_closed;
    bool m_quitting = false;
    loop::Timer m_closeTimer;

    BrowserWatchers m_watchers;
    std::int64_t m_lastScreenshot = 0;
    std::map<std::int64_t, std::pair<std::string, Call>> m_screenshots; ///< Who waits for each.
    loop::Timer m_screenshotTimer;
    std::size_t m_pictures = 0;
    std::size_t m_pictureBytes = 0;
    std::string m_lastPicture;
    loop::Lifetime m_lifetime;
};

} // namespace nodgate::server
