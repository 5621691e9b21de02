#include "app/gui/run_terminal.h"

#include "app/terminal_view/terminal_view.h"

namespace nodgate::gui {

RunTerminal::RunTerminal(QQuickItem* parent) : QQuickItem(parent), m_view(new TerminalView(this)) {
    m_view->setObjectName("terminalView");
    connect(this, &RunTerminal::styleChanged, this, [this] {
        m_view->setFont(m_font);
        m_view->setForeground(m_foreground);
        m_view->setBackground(m_background);
    });
    connect(m_view, &TerminalView::scrollChanged, this, &RunTerminal::scrolled);
    connect(m_view, &TerminalView::input, this, &RunTerminal::sendInput);
    connect(m_view, &TerminalView::sizeRequested, this, &RunTerminal::sendSize);
}

qreal RunTerminal::scrollPosition() const {
    return m_view->scrollPosition();
}

void RunTerminal::setScrollPosition(qreal position) {
    m_view->setScrollPosition(position);
}

qreal RunTerminal::scrollSize() const {
    return m_view->scrollSize();
}

void RunTerminal::componentComplete() {
    QQuickItem::componentComplete();
    Connection* connection = m_app->connection();
    connect(connection, &Connection::eventArrived, this, &RunTerminal::showFrame);
    connect(connection, &Connection::changed, this, &RunTerminal::watch);
    connect(m_app->run(), &CurrentRun::changed, this, &RunTerminal::watch);
    connect(this, &QQuickItem::visibleChanged, this, &RunTerminal::watch);
    connect(m_view, &TerminalView::problem, this,
            [this](const QString& text) { m_app->notice()->show(Tone::Bad, shown(text.toStdString())); });
    // Hidden, it must not go on passing keys to the agent.
    connect(this, &QQuickItem::visibleChanged, this, [this] { m_view->setFocus(isVisible()); });
}

void RunTerminal::geometryChange(const QRectF& now, const QRectF& before) {
    QQuickItem::geometryChange(now, before);
    m_view->setSize(now.size());
    if (m_app != nullptr) {
        m_app->setTerminalSize(m_view->rows(), m_view->cols());
    }
}

void RunTerminal::watch() {
    Connection* connection = m_app->connection();
    const std::string& run = m_app->run()->id();
    m_view->setInteractive(m_app->run()->live() && connection->online());
    if (std::exchange(m_shown, run) != run) {
        m_view->reset();
        m_view->setFocus(isVisible());
    }
    const std::string wanted = isVisible() && connection->online() ? run : std::string();
    if (wanted == m_watched) {
        return;
    }
    if (!m_watched.empty()) {
        connection->notify("terminal.unwatch", Json::object({{"run", m_watched}}));
    }
    m_watched = wanted;
    if (!m_watched.empty()) {
        connection->call("terminal.watch", Json::object({{"run", m_watched}}));
    }
}

void RunTerminal::showFrame(const Json& head, const std::string& body) {
    if (head["event"].str() == "terminal.frame" && head["run"].str() == m_watched) {
        m_view->applyFrame(QByteArray::fromStdString(body));
    }
}

void RunTerminal::sendInput(const QByteArray& input) {
    if (!m_watched.empty()) {
        m_app->connection()->notify(
            "terminal.input",
            Json::object({{"run", m_watched}, {"input", Json::parse(input.toStdString())}}));
    }
}

void RunTerminal::sendSize(int rows, int cols) {
    if (!m_watched.empty() && m_app->run()->live()) {
        m_app->connection()->notify("terminal.resize",
                                    Json::object({{"run", m_watched}, {"rows", rows}, {"cols", cols}}));
    }
}

} // namespace nodgate::gui
