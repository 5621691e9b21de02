#pragma once

#include "app/browser/hearings.h"
#include "app/browser/pages.h"

namespace nodgate::browser {

/// What a person sees of the current page and does to it, and the pictures that become evidence.
class View {
public:
    View(rpc::Channel& daemon, DevTools& browser, Pages& pages, Hearings& hearings);

    /// Tells the daemon what has changed. Returns within how many milliseconds to call it again.
    int tick();
    void setWatched(bool watched);
    /// The daemon has room for the next frame.
    void frameTaken() { m_frameUnderWay = false; }
    /// Throws a bad-input Error.
    void input(const Json& input);

    /// Takes a screenshot of the current page. `id` is that of the daemon's request, or 0.
    void capture(const char* cause, std::int64_t id = 0, const std::function<void()>& done = {});
    /// Keeps a picture of `target`, in base64, that the browser has made.
    void keep(const char* cause, std::int64_t id, const std::string& target, const std::string& picture);

private:
    void follow();
    void sendFrame(const Pages::Page& page);
    void travel(const Json& history, int steps, const std::string& session);
    /// For the record and receipts: with no query, and no secret.
    Json placeOf(const Pages::Page* page) const;

    rpc::Channel& m_daemon;
    DevTools& m_browser;
    Pages& m_pages;
    Hearings& m_hearings;

    std::pair<std::string, std::string> m_told; ///< The address and the title.
    std::int64_t m_toldMs = 0;
    std::int64_t m_refreshedMs = 0;

    bool m_watched = false;
    std::string m_casting; ///< The session whose frames come.
    std::string m_picture; ///< The last of them, in base64.
    double m_pageWidth = 0;
    double m_scale = 1;
    bool m_frameDue = false;
    bool m_frameUnderWay = false;
    std::int64_t m_frameMs = 0;
    std::set<std::string> m_dialogs; ///< The sessions in which one is open.
};

} // namespace nodgate::browser
