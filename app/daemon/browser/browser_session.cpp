// The browser's processes, from start to close, and the person at it.

#include "app/daemon/browser/browser_session.h"

#include "app/daemon/environment.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/bundle/format.h"
#include "core/cdp/commands.h"
#include "core/model/loopback.h"
#include "core/policy/decide.h"
#include "core/supervisor/redact.h"
#include "runtimes/browser/address.h"
#include "runtimes/browser/chromium.h"
#include "runtimes/process/tree.h"

#include <fcntl.h>

#include <algorithm>

namespace nodgate::server {
namespace {

constexpr int lastPictureMs = 3000;
constexpr int profileWritingMs = 15'000;

/// The user has named this address, so no rule judges it. The policy still says how to get there.
Json routeToBrowser(const Plan& plan) {
    const Url url = runtime::BrowserAddress::parse(plan.options.remote).url;
    const policy::Network& network = plan.policy.network;
    Json route = Json::object({{"trust", plan.trust + plan.userTrust}});
    const proxies::Proxy* usual = plan.proxies.leadingTo(url.secure, url.endpoint);
    if (const auto listed = std::ranges::find(network.resolve, url.endpoint, &policy::Route::from);
        listed != network.resolve.end()) {
        route.set("connect_to", listed->to.toString());
    } else if ((network.upstreamProxy || usual != nullptr) && !isLoopback(url.endpoint) &&
               !policy::anyHostMatches(network.noProxy, url.endpoint.host)) {
        const Endpoint proxy = network.upstreamProxy ? *network.upstreamProxy : usual->endpoint;
        route.set("proxy", "http://" + proxy.toString())
            .set("proxy_login", toBase64(plan.proxies.loginFor(proxy)));
    }
    return route;
}

/// Chromium tells of much that is no fault, such as a missing D-Bus.
std::string faultIn(const std::string& errors) {
    std::string fault;
    for (const std::string& line : split(errors, '\n')) {
        const bool noise = line.starts_with("Fontconfig") || line.starts_with('#') ||
                           (line.starts_with('[') && line.find(":FATAL:") == std::string::npos);
        fault = fault.empty() && !noise ? line : fault;
    }
    return revealed(elided(fault, 400));
}

} // namespace

BrowserSession::BrowserSession(Services& services, Journal& journal, const Plan& plan, Guard& guard,
                               Handlers handlers)
    : m_services(services), m_journal(journal), m_plan(plan), m_guard(guard), m_handlers(std::move(handlers)),
      m_closeTimer([this] { endChromium(m_profile.has_value()); }), m_watchers([this](bool any) {
          m_guard.send("watch", Json::object({{"on", any}}));
      }),
      m_screenshotTimer([this] {
          failScreenshots(
              refused("the page did not draw itself in time", "It may be busy, or show a dialog."));
      }) {
    if (!plan.options.browserProfile.empty()) {
        m_profile.emplace(services.paths, plan.options.browserProfile);
    }
    m_pictures = std::ranges::count_if(services.store.fileNames(journal.run()), [](const std::string& name) {
        return name.starts_with(bundle::screenshotFolder);
    });
    publish();
}

BrowserSession::~BrowserSession() {
    if (m_chromiumEnded) {
        runtime::killDescendants(m_chromium->pid());
    }
}

void BrowserSession::start(Json settings, int gateListener, const std::string& caCertificate) {
    if (!m_plan.options.remote.empty()) {
        m_guard.start("nodgate-browser", tlsEnvironment(m_plan.userEnvironment), {gateListener});
        m_guard.send("configure",
                     settings.set("remote", m_plan.options.remote).set("route", routeToBrowser(m_plan)));
        return;
    }
    const runtime::Chromium chromium{.state = m_services.paths,
                                     .userEnvironment = m_plan.userEnvironment,
                                     .folder = m_services.paths.runs() / m_journal.run() / "browser",
                                     .profile = m_profile ? m_profile->folder() : "",
                                     .caCertificate = caCertificate};
    const auto [ours, theirs] = socketPair();
    m_chromium = chromium.start(gateListener, theirs.get(), m_errors.fd());
    m_chromiumEnded.emplace(m_chromium->endedFd(), loop::Watch::Until::Readable, [this] { chromiumEnded(); });
    m_guard.start("nodgate-browser", {}, {gateListener, ours.get()});
    m_guard.send("configure", settings.set("folder", chromium.folder.string()));
}

void BrowserSession::handle(rpc::Message& message) {
    const Json& head = message.head;
    const std::string& type = head["type"].str();
    if (type == "browser.ready" && m_stage == Stage::Starting) {
        m_stage = Stage::Open;
        // Only a failed start is explained from Chromium's errors, and pages can cause any number more.
        ::fcntl(m_errors.fd(), F_ADD_SEALS, F_SEAL_GROW);
        m_handlers.ready();
    } else if (type == "browser.place" && m_stage == Stage::Open) {
        m_place = Json::object(
            {{"url", elided(head["url"].str(), 2048)}, {"title", elided(head["title"].str(), 512)}});
        publish();
    } else if (type == "browser.frame") {
        const std::int64_t width = std::clamp<std::int64_t>(head["width"].integer(), 1, 4096);
        const std::int64_t height = std::clamp<std::int64_t>(head["height"].integer(), 1, 4096);
        if (std::ssize(message.body) == 4 * width * height) {
            const Json event = Json::object({{"event", "browser.frame"},
                                             {"run", m_journal.run()},
                                             {"width", width},
                                             {"height", height},
                                             {"url", m_journal.masker().mask(head["url"].str())},
                                             {"title", m_journal.masker().mask(head["title"].str())}});
            m_watchers.show({event, std::move(message.body)});
        }
        m_guard.send("taken", Json::object());
    } else if (type == "browser.picture") {
        keepPicture(message);
    } else if (type == "browser.closed" && m_stage == Stage::Closing && !m_quitting) {
        endChromium(m_profile.has_value());
    }
}

void BrowserSession::publish() {
    const Json place = supervisor::redacted(m_place, m_journal.masker());
    m_journal.hooks().update(Json::object({{"browser", Json(place).set("taken_over", m_takenOver)}}));
}

void BrowserSession::fail(const Error& error) {
    if (m_stage == Stage::Starting || m_stage == Stage::Open) {
        m_handlers.failed(error);
    }
}

void BrowserSession::workerEnded() {
    if (m_stage == Stage::Closing) {
        endChromium(false);
    }
    fail(cannotStart("the browser's guard ended", "Read " + m_services.paths.log().string() + "."));
}

void BrowserSession::chromiumEnded() {
    m_chromiumEnded.reset();
    const int status = m_chromium->wait();
    if (m_stage == Stage::Closing) {
        finishClosing();
        return;
    }
    const std::string fault = m_stage == Stage::Starting ? faultIn(m_errors.text(64 << 10)) : "";
    fail(cannotStart(
        "Chromium ended with status " + std::to_string(status) + (fault.empty() ? "" : ": " + fault),
        "Check that `chromium --headless --dump-dom about:blank` works, and run `nodgate doctor`."));
}

void BrowserSession::setPaused(bool paused) {
    if (paused && !m_frozen && m_stage == Stage::Open) {
        m_frozen = m_chromiumEnded ? runtime::freezeDescendants(m_chromium->pid()) : std::vector<pid_t>();
    } else if (const auto frozen = paused ? std::nullopt : std::exchange(m_frozen, std::nullopt);
               frozen && m_chromiumEnded) {
        runtime::thawDescendants(m_chromium->pid(), *frozen);
    }
}

void BrowserSession::close(loop::Callback closed) {
    m_closed = std::move(closed);
    setPaused(false);
    if (std::exchange(m_stage, Stage::Closing) == Stage::Open && m_guard.alive() &&
        (m_chromiumEnded || !m_chromium)) {
        m_guard.send("close", Json::object());
        m_closeTimer.start(lastPictureMs);
    } else {
        endChromium(false);
    }
}

void BrowserSession::endChromium(bool gently) {
    const bool first = !std::exchange(m_quitting, true);
    if (!m_chromiumEnded) {
        finishClosing();
    } else if (gently && first) {
        m_guard.send("quit", Json::object());
        m_closeTimer.start(profileWritingMs);
    } else {
        // bubblewrap ends after the sandbox's last process. It may not have made the first one yet.
        runtime::killDescendants(m_chromium->pid());
        m_closeTimer.start(100);
    }
}

void BrowserSession::finishClosing() {
    m_closeTimer.stop();
    if (std::exchange(m_stage, Stage::Closed) == Stage::Closed) {
        return;
    }
    m_profile.reset();
    failScreenshots(refused("the run has ended"));
    if (std::exchange(m_takenOver, false)) {
        publish();
    }
    loop::post(m_lifetime.bind(std::exchange(m_closed, {})));
}

void BrowserSession::requireOpen(bool moving) const {
    if (m_stage != Stage::Open) {
        throw refused("the browser of run " + m_journal.run() + " is not open");
    }
    if (moving && m_frozen) {
        throw refused("run " + m_journal.run() + " is paused, and its browser with it",
                      "`nodgate resume " + m_journal.run() + "` continues both.");
    }
}

void BrowserSession::watch(Connection& client, bool on) {
    on ? m_watchers.add(client) : m_watchers.remove(client);
}

void BrowserSession::takeOver(bool on, const std::string& by, const Call& call) {
    requireOpen(false);
    if (on == m_takenOver) {
        call.reply();
        return;
    }
    const auto stored = [this, on, call](const std::string& failure) {
        if (!failure.empty()) {
            call.fail(unstorable("the browser stays with whoever has it", failure));
            return;
        }
        m_takenOver = on && m_stage == Stage::Open;
        m_guard.send("hold", Json::object({{"on", on || m_stage != Stage::Open}}));
        m_handlers.takenOver(on);
        publish();
        call.reply();
    };
    m_journal.add({.kind = "takeover",
                   .summary = on ? "Took over the browser" : "Gave the browser back to the agent",
                   .by = by,
                   .detail = Json::object({{"on", on}})},
                  [alive = m_lifetime.token(), stored, call](const std::string& failure, std::int64_t) {
                      alive.expired() ? call.fail(refused("the run has ended")) : stored(failure);
                  });
}

void BrowserSession::input(const Json& input) {
    requireOpen(true);
    if (!m_takenOver) {
        throw refused("the agent has the browser", "Take it over first.");
    }
    cdp::commandFor(input, 1); // It throws for what the worker could not use.
    m_guard.send("input", Json::object({{"input", input}}));
}

} // namespace nodgate::server
