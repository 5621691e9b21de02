#pragma once

#include "tests/harness/home.h"

#include <set>

namespace nodgate::test {

/// What a page did in the browser, and what a person would see of it.
struct Reading {
    std::string title;
    std::string text;
    std::set<std::string> tags;
    std::set<std::string> attributes;
    int scripts = 0;                     ///< How many were compiled.
    int dialogs = 0;                     ///< How many a script opened.
    std::set<std::string> requests;      ///< All but the page itself.
    std::vector<std::string> complaints; ///< The browser's log, which names what the page's policy blocked.
};

/// A real headless Chromium in a namespace with no network, driven over its debugging pipe.
class Reader {
public:
    Reader();
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader();

    /// Opens the page as a file, in a new tab. Without `policy`, its Content-Security-Policy is ignored.
    Reading read(std::string_view html, bool policy);

private:
    std::int64_t send(const char* method, const Json& params);
    /// Returns the result. Events that come meanwhile go to m_events.
    Json call(const char* method, const Json& params = Json::object());
    Json receive();
    std::vector<Json> eventsNamed(std::string_view method) const;

    TempDir m_folder;
    QProcess m_process;
    QByteArray m_unread;
    std::int64_t m_lastId = 0;
    std::string m_session;
    std::vector<Json> m_events;
};

} // namespace nodgate::test
