#pragma once

#include "app/browser/devtools.h"
#include "core/cdp/form.h"

namespace nodgate::browser {

/// The browser's pages, each with a session of the guard's own, and which of them is in use.
class Pages {
public:
    struct Page {
        std::string target;
        std::string session; ///< Empty until it is attached.
        std::string context;
        std::string url;
        std::string title;
        bool framed = false; ///< It lies within another, in a process of its own.
        std::int64_t used = 0;
    };

    explicit Pages(DevTools& browser);

    /// The one that was last opened or acted on; null where there is none.
    const Page* current() const;
    const Page* find(const std::string& target) const;
    void use(const std::string& target);
    /// Asks for the current page's title, whose changes the browser does not always tell.
    void refresh();
    const cdp::FormNotes& notes() const { return m_notes; }

private:
    void update(const Json& info);
    void attach(const std::string& target);

    DevTools& m_browser;
    std::map<std::string, Page> m_pages;
    std::int64_t m_uses = 0;
    bool m_refreshing = false;
    cdp::FormNotes m_notes;
};

} // namespace nodgate::browser
