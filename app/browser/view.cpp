#include "app/browser/view.h"

#include "app/browser/pixels.h"
#include "core/base/digest.h"
#include "core/base/steady.h"
#include "core/base/text.h"
#include "core/cdp/commands.h"

namespace nodgate::browser {
namespace {

constexpr int frameIntervalMs = 66;
constexpr int placeIntervalMs = 200;
constexpr int refreshIntervalMs = 1000;
constexpr std::size_t largestPicture = 4 << 20;
constexpr std::size_t longestPlace = 2000;
constexpr std::size_t longestTitle = 300;

} // namespace

View::View(rpc::Channel& daemon, DevTools& browser, Pages& pages, Hearings& hearings)
    : m_daemon(daemon), m_browser(browser), m_pages(pages), m_hearings(hearings) {
    browser.on("Page.screencastFrame", [this](const Json& params, const std::string& session) {
        // At once, since Chromium drops frames while it waits, and the last may be among them.
        m_browser.call("Page.screencastFrameAck", Json::object({{"sessionId", params["sessionId"]}}),
                       session);
        if (session == m_casting) {
            m_picture = params["data"].str();
            m_pageWidth = params["metadata"]["deviceWidth"].number();
            m_frameDue = true;
        }
    });
    browser.on("Page.javascriptDialogOpening",
               [this](const Json&, const std::string& session) { m_dialogs.insert(session); });
    browser.on("Page.javascriptDialogClosed",
               [this](const Json&, const std::string& session) { m_dialogs.erase(session); });
}

Json View::placeOf(const Pages::Page* page) const {
    if (page == nullptr) {
        return Json::object({{"url", ""}, {"title", ""}});
    }
    const std::string sent = asSent(page->url);
    const std::string url = sent.substr(0, sent.find(sent.starts_with("data:") ? ',' : '?'));
    // A page with no title of its own has its address for one, with the escapes in it decoded.
    const std::string host = hostOf(sent);
    const bool untitled = page->url.find(page->title.substr(0, longestTitle)) != std::string::npos ||
                          (!host.empty() && page->title.find(host.substr(host.starts_with("www.") ? 4 : 0)) <
                                                page->title.find_first_of(" ?#"));
    const std::string title =
        page->title.substr(0, untitled ? page->title.find_first_of("?#") : longestPlace);
    return Json::object({{"url", elided(m_hearings.concealed(url), longestPlace)},
                         {"title", elided(m_hearings.concealed(title), longestTitle)}});
}

int View::tick() {
    const std::int64_t now = steadyMs();
    const auto passed = [now](std::int64_t since, int interval) { return now - since >= interval; };
    if (passed(m_refreshedMs, refreshIntervalMs)) {
        m_refreshedMs = now;
        m_pages.refresh();
    }
    follow();
    const Pages::Page* page = m_pages.current();
    const bool moved =
        page != nullptr ? page->url != m_told.first || page->title != m_told.second : !m_told.first.empty();
    if (moved && passed(m_toldMs, placeIntervalMs)) {
        m_told = page != nullptr ? std::pair(page->url, page->title) : decltype(m_told)();
        m_toldMs = now;
        m_frameDue = !m_picture.empty();
        m_daemon.send(placeOf(page).set("type", "browser.place"));
    }
    if (m_frameDue && !m_frameUnderWay && page != nullptr && passed(m_frameMs, frameIntervalMs)) {
        m_frameMs = now;
        sendFrame(*page);
    }
    return moved || (m_frameDue && !m_frameUnderWay) ? frameIntervalMs / 3 : refreshIntervalMs;
}

void View::setWatched(bool watched) {
    m_watched = watched;
    follow();
}

void View::follow() {
    const Pages::Page* page = m_watched ? m_pages.current() : nullptr;
    const std::string wanted = page != nullptr ? page->session : "";
    if (wanted == m_casting) {
        return;
    }
    if (const std::string last = std::exchange(m_casting, wanted); !last.empty()) {
        m_browser.call("Page.stopScreencast", Json::object(), last);
    }
    m_picture.clear();
    m_frameDue = false;
    if (wanted.empty()) {
        return;
    }
    m_browser.call("Page.bringToFront", Json::object(), wanted); // A hidden tab does not draw.
    const Json format = Json::object({{"format", "jpeg"}, {"quality", 85}});
    m_browser.call("Page.startScreencast",
                   Json(format).set("maxWidth", longestFrameSide).set("maxHeight", longestFrameSide), wanted);
    // A page that stands still may give no frame.
    m_browser.call("Page.captureScreenshot", format, wanted,
                   [this, wanted](const Json& result, const std::string&) {
                       if (wanted == m_casting && m_picture.empty() && result.has("data")) {
                           m_picture = result["data"].str();
                           m_pageWidth = 0;
                           m_frameDue = true;
                       }
                   });
}

void View::sendFrame(const Pages::Page& page) {
    m_frameDue = false;
    const Pixels pixels = decodeJpeg(fromBase64(m_picture).value_or(""));
    if (pixels.bytes.empty()) {
        return;
    }
    m_scale = m_pageWidth > 0 ? m_pageWidth / pixels.width : pixels.shrinkage;
    m_frameUnderWay = true;
    m_daemon.send(Json::object({{"type", "browser.frame"},
                                {"width", pixels.width},
                                {"height", pixels.height},
                                {"url", elided(page.url, longestPlace)},
                                {"title", elided(page.title, longestTitle)}}),
                  pixels.bytes);
}

void View::input(const Json& input) {
    const cdp::Command command = cdp::commandFor(input, m_scale);
    const Pages::Page* page = m_pages.current();
    const std::string& type = input["type"].str();
    if (type != "wheel" && input["action"].str() != "move") {
        m_hearings.notePerson(true);
    }
    if (page == nullptr) {
        if (type == "navigate") {
            m_browser.call("Target.createTarget", command.params);
        }
        return;
    }
    const std::string& key = input["key"].str();
    if (m_dialogs.contains(page->session) && (key == "Enter" || key == "Escape")) {
        m_browser.call("Page.handleJavaScriptDialog", Json::object({{"accept", key == "Enter"}}),
                       page->session);
        return;
    }
    m_browser.call(command.method, command.params, page->session,
                   [this, type, session = page->session](const Json& result, const std::string&) {
                       if (type == "back" || type == "forward") {
                           travel(result, type == "back" ? -1 : 1, session);
                       }
                   });
}

void View::travel(const Json& history, int steps, const std::string& session) {
    const Json::Array& entries = history["entries"].items();
    if (const std::int64_t index = history["currentIndex"].integer() + steps;
        index >= 0 && index < std::ssize(entries)) {
        m_browser.call("Page.navigateToHistoryEntry", Json::object({{"entryId", entries[index]["id"]}}),
                       session);
    }
}

void View::capture(const char* cause, std::int64_t id, const std::function<void()>& done) {
    const Pages::Page* page = m_pages.current();
    const auto taken = [=, this, target = page != nullptr ? page->target : ""](const Json& result,
                                                                               const std::string& failure) {
        if (failure.empty()) {
            keep(cause, id, target, result["data"].str());
        } else {
            m_daemon.send(
                Json::object({{"type", "browser.picture"}, {"id", id}, {"fault", elided(failure, 200)}}));
        }
        if (done) {
            done();
        }
    };
    if (page == nullptr || (id == 0 && page->url.starts_with("about:"))) {
        taken({}, "no page is open");
    } else {
        m_browser.call("Page.captureScreenshot", Json::object({{"format", "png"}}), page->session, taken);
    }
}

void View::keep(const char* cause, std::int64_t id, const std::string& target, const std::string& picture) {
    Json head =
        placeOf(m_pages.find(target)).set("type", "browser.picture").set("id", id).set("cause", cause);
    const std::string bytes = picture.size() / 4 * 3 > largestPicture ? "" : fromBase64(picture).value_or("");
    if (bytes.starts_with("\x89PNG\r\n\x1A\n") || bytes.starts_with("\xFF\xD8\xFF")) {
        m_daemon.send(head.set("format", bytes.starts_with('\xFF') ? "jpg" : "png"), bytes);
    } else {
        m_daemon.send(head.set("fault", "it is past the limit of 4 MiB, or neither PNG nor JPEG"));
    }
}

} // namespace nodgate::browser
