#include "app/gui/terminal/live_terminal.h"

namespace nodgate::gui {

LiveTerminal::LiveTerminal(QQuickItem* parent) : TerminalView(parent) {
    setFit(Fit::Glimpse);
}

LiveTerminal::~LiveTerminal() {
    disconnect(this);
    if (m_terminals && !m_watched.empty()) {
        m_terminals->unwatch(m_watched);
    }
}

void LiveTerminal::componentComplete() {
    TerminalView::componentComplete();
    m_terminals = m_app->terminals();
    connect(m_app->connection(), &Connection::eventArrived, this, &LiveTerminal::showFrame);
    connect(m_app->connection(), &Connection::changed, this, &LiveTerminal::follow);
    connect(this, &LiveTerminal::runChanged, this, &LiveTerminal::follow);
    connect(this, &QQuickItem::visibleChanged, this, &LiveTerminal::follow);
    connect(this, &TerminalView::zoomRequested, m_terminals, &Terminals::zoom);
    connect(this, &TerminalView::problem, this,
            [this](const QString& text) { m_app->notice()->show(Tone::Bad, shown(text.toStdString())); });
    connect(this, &TerminalView::input, this, [this](const QByteArray& json) {
        tell("terminal.input", Json::object({{"input", Json::parse(json.toStdString())}}));
    });
    follow();
}

void LiveTerminal::follow() {
    if (!m_terminals) {
        return;
    }
    const bool online = m_app->connection()->online();
    setInteractive(m_live && online && showsPresent());
    if (const std::pair now{m_runId, showsPresent()}; std::exchange(m_shown, now) != now) {
        reset();
    }
    const std::string wanted =
        isVisible() && online && showsPresent() ? m_runId.toStdString() : std::string();
    if (wanted == m_watched) {
        return;
    }
    if (!m_watched.empty()) {
        m_terminals->unwatch(m_watched);
    }
    m_watched = wanted;
    if (!m_watched.empty()) {
        m_terminals->watch(m_watched);
    }
}

void LiveTerminal::showFrame(const Json& head, const std::string& body) {
    if (head["event"].str() == "terminal.frame" && head["run"].str() == m_watched) {
        applyFrame(QByteArray::fromStdString(body));
    }
}

void LiveTerminal::tell(std::string_view method, Json params) {
    if (m_live && !m_watched.empty()) {
        m_app->connection()->notify(method, params.set("run", m_watched));
    }
}

} // namespace nodgate::gui
