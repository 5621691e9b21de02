#include "app/gui/terminal/run_terminal.h"

namespace nodgate::gui {

void RunTerminal::componentComplete() {
    LiveTerminal::componentComplete();
    Replay* replay = m_app->terminals()->replay();
    connect(m_app->run(), &CurrentRun::changed, this, &RunTerminal::follow);
    connect(replay, &Replay::activeChanged, this, &RunTerminal::follow);
    connect(replay, &Replay::frameArrived, this, &TerminalView::applyFrame);
    connect(this, &TerminalView::sizeRequested, this, [this](int newRows, int newCols) {
        tell("terminal.resize", Json::object({{"rows", newRows}, {"cols", newCols}}));
    });
    for (const auto signal : {&QQuickItem::widthChanged, &QQuickItem::heightChanged}) {
        connect(this, signal, this, &RunTerminal::reportSize);
    }
    connect(this, &TerminalView::appearanceChanged, this, &RunTerminal::reportSize);
    // Hidden, it must not go on passing keys to the agent.
    connect(this, &QQuickItem::visibleChanged, this, [this, replay] {
        setFocus(isVisible());
        if (!isVisible()) {
            replay->pause();
        }
    });
    reportSize();
}

void RunTerminal::follow() {
    m_live = m_app->run()->live();
    if (std::exchange(m_runId, m_app->run()->runId()) != m_app->run()->runId()) {
        setFocus(isVisible());
    }
    LiveTerminal::follow();
    setFit(m_live && showsPresent() ? Fit::Resize : Fit::Whole);
}

void RunTerminal::reportSize() {
    if (width() > 0 && height() > 0) {
        m_app->setTerminalSize(naturalSize().height(), naturalSize().width());
    }
}

} // namespace nodgate::gui
