#pragma once

#include "app/browser/view.h"

namespace nodgate::browser {

/// Holds each request that submits a form or uploads a file until it is allowed. Of a remote browser
/// it holds every request, for the network's rules.
class Requests {
public:
    Requests(DevTools& browser, Pages& pages, Hearings& hearings, View& view);

    /// `done` tells whether the browser will report its requests.
    void start(DevTools::Done done);

private:
    void expectForm(const std::string& url);
    void paused(const Json& event);
    std::optional<Deed> deedOf(const Json& event);
    void judgeTraffic(const Json& event, const std::string& owner);
    void release(const std::string& id, const std::string& refusal);

    DevTools& m_browser;
    Pages& m_pages;
    Hearings& m_hearings;
    View& m_view;
    std::deque<std::string> m_formAddresses; ///< Where forms that have no body are about to lead.
};

} // namespace nodgate::browser
