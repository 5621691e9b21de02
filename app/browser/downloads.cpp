#include "app/browser/downloads.h"

#include "core/base/text.h"
#include "runtimes/browser/browser.h"
#include "runtimes/browser/chromium.h"

namespace nodgate::browser {
namespace {

constexpr std::size_t mostDownloads = 16;

Json inContext(Json params, const std::string& context) {
    return context.empty() ? params : params.set("browserContextId", context);
}

} // namespace

Downloads::Downloads(DevTools& browser, Pages& pages, Hearings& hearings, View& view, Files* files)
    : m_browser(browser), m_pages(pages), m_hearings(hearings), m_view(view), m_files(files) {
    browser.on("Browser.downloadWillBegin", [this](const Json& event, const std::string&) { begin(event); });
    browser.on("Browser.downloadProgress",
               [this](const Json& event, const std::string&) { progress(event); });
}

void Downloads::govern(const std::string& context, DevTools::Done done) {
    m_contexts.insert(context);
    Json params = Json::object({{"behavior", "default"}, {"eventsEnabled", true}});
    if (m_files != nullptr) {
        params.set("behavior", "allowAndName").set("downloadPath", runtime::downloadsInChromium);
    }
    m_browser.call("Browser.setDownloadBehavior", inContext(params, context), {}, std::move(done));
}

void Downloads::wish(const Json& params) {
    const std::string& context = params["browserContextId"].str();
    m_wishes[m_contexts.contains(context) ? context : ""] = params;
}

void Downloads::begin(const Json& event) {
    const std::string guid = event["guid"].str();
    const Pages::Page* page = m_pages.find(event["frameId"].str());
    page = page != nullptr ? page : m_pages.current();
    Download& download = m_downloads[guid];
    download.name = event["suggestedFilename"].str();
    download.wish = m_wishes[page != nullptr && m_contexts.contains(page->context) ? page->context : ""];
    announce({.method = "Browser.downloadWillBegin", .params = event.dump()});
    const auto answered = [this, guid](const std::string& refusal) {
        m_downloads.at(guid).allowed = refusal.empty();
        if (!refusal.empty()) {
            cancel(guid);
        }
        settle(guid);
    };
    const std::string name = revealed(download.name);
    const bool tooMany = m_downloads.size() > mostDownloads;
    if (tooMany) {
        m_hearings.reject("browser.download", "The download of " + elided(name, 120) +
                                                  " was canceled: 16 are under way, which is the limit.");
    }
    if (tooMany || download.wish["behavior"].str() == "deny") {
        answered("It is not wanted.");
        return;
    }
    const Deed deed{.action = {BrowserAction::Kind::Download, hostOf(event["url"].str())},
                    .method = "GET",
                    .url = event["url"].str(),
                    .subject = name,
                    .details = "File " + name};
    if (m_hearings.propose(deed, guid, answered)) {
        m_view.capture("card");
    }
}

void Downloads::progress(const Json& event) {
    const std::string& guid = event["guid"].str();
    const auto found = m_downloads.find(guid);
    if (found == m_downloads.end()) {
        return;
    }
    const std::string& state = event["state"].str();
    if (state == "inProgress") {
        if (m_files != nullptr && event["receivedBytes"].number() > Files::largestDownload &&
            !std::exchange(found->second.tooLarge, true)) {
            m_hearings.reject("browser.download", "The download of " +
                                                      elided(revealed(found->second.name), 120) +
                                                      " was canceled: it is past the limit of 1 GiB.");
            cancel(guid);
        }
        announce({.method = "Browser.downloadProgress", .params = event.dump()});
        return;
    }
    found->second.last = event;
    // Withdrawing answers it, which settles it.
    state == "canceled" && !found->second.allowed.has_value() ? m_hearings.withdraw(guid) : settle(guid);
}

void Downloads::cancel(const std::string& guid) {
    for (const std::string& context : m_contexts) {
        m_browser.call("Browser.cancelDownload", inContext(Json::object({{"guid", guid}}), context));
    }
}

bool Downloads::holds(const cdp::Envelope& event) {
    const Json params = cdp::readJson(event.params);
    const auto found = m_downloads.find(params["guid"].str());
    if (found == m_downloads.end() || params["state"].str() == "inProgress") {
        return false;
    }
    found->second.held.push_back(event);
    return true;
}

void Downloads::settle(const std::string& guid) {
    if (const Download& open = m_downloads.at(guid); !open.allowed.has_value() || open.last.isNull()) {
        return;
    }
    const auto entry = m_downloads.extract(guid);
    const Download& download = entry.mapped();
    const bool whole = *download.allowed && download.last["state"].str() == "completed";
    Json event = Json::object({{"guid", entry.key()},
                               {"totalBytes", download.last["totalBytes"]},
                               {"receivedBytes", download.last["receivedBytes"]},
                               {"state", whole ? "completed" : "canceled"}});
    if (m_files != nullptr) {
        const std::string& wished = download.wish["downloadPath"].str();
        const bool byGuid = download.wish["behavior"].str() == "allowAndName";
        try {
            if (whole) {
                event.set("filePath",
                          m_files->deliver(entry.key(),
                                           wished.starts_with('/') ? wished : runtime::downloadsInside,
                                           byGuid ? entry.key() : download.name));
            }
        } catch (const Error& error) {
            event.set("state", "canceled");
            m_hearings.reject("browser.download", "A download was not delivered: " + describe(error));
        }
        m_files->discard(entry.key());
    }
    announce({.method = "Browser.downloadProgress", .params = event.dump()});
    for (const cdp::Envelope& held : download.held) {
        announce({.method = held.method, .session = held.session, .params = event.dump()});
    }
}

} // namespace nodgate::browser
