#include "app/gui/approvals/arming.h"

#include <QQuickWindow>

namespace nodgate::gui {

Arming::Arming(QQuickItem* parent) : QQuickItem(parent) {
    m_delay.setSingleShot(true);
    m_delay.setTimerType(Qt::PreciseTimer);
    connect(&m_delay, &QTimer::timeout, this, [this] { setArmed(true); });
    connect(this, &QQuickItem::windowChanged, this, &Arming::follow);
}

void Arming::follow(QQuickWindow* window) {
    if (window != nullptr) {
        // Looking once a frame catches every cause of a move: layout, scrolling and resizing.
        connect(window, &QQuickWindow::afterAnimating, this, &Arming::checkPlace);
        connect(window, &QWindow::xChanged, this, &Arming::checkPlace);
        connect(window, &QWindow::yChanged, this, &Arming::checkPlace);
        connect(window, &QWindow::visibilityChanged, this, &Arming::checkPlace);
    }
}

void Arming::checkPlace() {
    const bool drawn = isVisible() && window() != nullptr && window()->isExposed() &&
                       window()->visibility() != QWindow::Minimized;
    const auto place = drawn ? std::optional(mapToGlobal(QPointF())) : std::nullopt;
    if (place == m_place) {
        return;
    }
    m_place = place;
    setArmed(false);
    if (drawn) {
        m_delay.start(delayMs);
    } else {
        m_delay.stop();
    }
}

void Arming::restart() {
    m_place.reset();
    m_delay.stop();
    setArmed(false);
    checkPlace();
}

void Arming::setArmed(bool armed) {
    if (std::exchange(m_armed, armed) != armed) {
        Q_EMIT armedChanged();
    }
}

} // namespace nodgate::gui
