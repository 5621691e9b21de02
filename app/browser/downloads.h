#pragma once

#include "app/browser/files.h"
#include "app/browser/view.h"

namespace nodgate::browser {

/// Keeps each download where the agent cannot reach it, until it is allowed and whole.
class Downloads {
public:
    /// Gives the clients an event of the Browser domain, or with a session one of that page.
    using Announce = std::function<void(const cdp::Envelope&)>;

    /// `files` is null for a remote browser, which keeps what it downloads.
    Downloads(DevTools& browser, Pages& pages, Hearings& hearings, View& view, Files* files);

    /// Takes charge of a browser context; with none, of the usual one.
    void govern(const std::string& context, DevTools::Done done = {});
    /// Takes the params of an agent's `setDownloadBehavior`, which never reaches the browser.
    void wish(const Json& params);
    /// Takes a page's `downloadProgress` for a client, and returns whether that has to wait.
    bool holds(const cdp::Envelope& event);

    Announce announce;

private:
    struct Download {
        std::string name;
        Json wish;
        Json last; ///< Its last progress, once it has ended.
        std::optional<bool> allowed;
        bool tooLarge = false;
        std::vector<cdp::Envelope> held;
    };

    void begin(const Json& event);
    void progress(const Json& event);
    void cancel(const std::string& guid);
    void settle(const std::string& guid);

    DevTools& m_browser;
    Pages& m_pages;
    Hearings& m_hearings;
    View& m_view;
    Files* m_files;
    std::set<std::string> m_contexts;
    std::map<std::string, Json> m_wishes; ///< By context.
    std::map<std::string, Download> m_downloads;
};

} // namespace nodgate::browser
