#include "app/gui/browser/run_browser.h"

#include "app/gui/runs/run_list.h"

namespace nodgate::gui {

RunBrowser::RunBrowser(Connection& connection, Notice& notice) : m_connection(connection), m_notice(notice) {
    connect(&connection, &Connection::changed, this, &RunBrowser::changed);
}

void RunBrowser::setRun(const Json& run) {
    if (const Json& page = run["browser"]; run["id"] != m_run["id"]) {
        setPage(page);
    } else if (page != m_run["browser"]) {
        // A frame's address has its query, and the record's has not.
        const bool same = m_address.substr(0, m_address.find_first_of("?#")) == page["url"].str();
        setPage(same ? Json(page).set("url", m_address) : page);
    }
    m_run = run;
    Q_EMIT changed();
}

void RunBrowser::setPage(const Json& page) {
    const std::string address = elided(page["url"].str(), 2000);
    const QString title = shown(elided(page["title"].str(), 300));
    if (address != m_address || title != m_title) {
        m_address = address;
        m_title = title;
        Q_EMIT pageChanged();
    }
}

bool RunBrowser::open() const {
    return present() && m_connection.online() && !hasEnded(m_run) && m_run["state"].str() != "starting";
}

void RunBrowser::send(const Json& input) {
    if (takesInput()) {
        m_connection.notify("browser.input", Json::object({{"run", runId()}, {"input", input}}));
    }
}

void RunBrowser::request(const Json& input) {
    if (takesInput()) {
        m_connection.call("browser.input", Json::object({{"run", runId()}, {"input", input}}));
    }
}

void RunBrowser::sendText(const QString& text) {
    constexpr std::size_t longestText = 1 << 20;
    const std::string bytes = text.toStdString();
    if (bytes.size() > longestText) {
        m_notice.show(Tone::Bad, tr("Nothing was pasted: the text is larger than %1.\nPaste it in parts.")
                                     .arg(sizeText(longestText)));
    } else if (!bytes.empty()) {
        request(Json::object({{"type", "text"}, {"text", bytes}}));
    }
}

void RunBrowser::takeOver(bool on) {
    on ? Q_EMIT wanted() : Q_EMIT handingBack();
    m_connection.call("browser.takeOver", Json::object({{"run", runId()}, {"on", on}}));
}

void RunBrowser::navigate(const QString& address) {
    request(Json::object({{"type", "navigate"}, {"url", address.toStdString()}}));
}

void RunBrowser::go(const QString& step) {
    request(Json::object({{"type", step.toStdString()}}));
}

void RunBrowser::screenshot() {
    m_connection.call("browser.screenshot", Json::object({{"run", runId()}}),
                      [this](const Json&, std::string&) {
                          m_notice.flash(tr("The screenshot is part of the run's evidence."));
                      });
}

} // namespace nodgate::gui
