// TerminalView's selection, wheel and mouse reports.
#include "app/terminal_view/key_events.h"
#include "app/terminal_view/terminal_view.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QStyleHints>

#include <cmath>

namespace nodgate {
namespace {

const char* buttonName(Qt::MouseButton button) {
    if (button == Qt::LeftButton) {
        return "left";
    }
    return button == Qt::MiddleButton ? "middle" : "right";
}

} // namespace

bool TerminalView::agentTakesMouse(const QInputEvent& event) const {
    return m_interactive && !m_scrolledTo && m_screen.state().mouse != terminal::MouseMode::Off &&
           !event.modifiers().testFlag(Qt::ShiftModifier);
}

/// `button` is null for a move, which is reported only when it reaches another cell.
void TerminalView::reportMouse(const QSinglePointEvent& event, const char* action, const char* button) {
    const TerminalSelection::Point point = pointAt(event.position());
    const QPoint cell(static_cast<int>(point.col), static_cast<int>(point.line - m_screen.topLine()));
    if (std::exchange(m_reportedCell, cell) == cell && button == nullptr) {
        return;
    }
    Json report = Json::object({{"type", "mouse"}, {"action", action}, {"row", cell.y()}, {"col", cell.x()}});
    if (button != nullptr) {
        report.set("button", button);
    }
    send(withModifiers(std::move(report), event.modifiers()));
}

TerminalSelection::Point TerminalView::pointAt(QPointF position) const {
    const int row = std::clamp(static_cast<int>(position.y() / m_metrics.height), 0, rows() - 1);
    return {lineAt(row), std::clamp<qreal>(position.x() / m_metrics.width + m_pan, 0, terminal::maxCols)};
}

void TerminalView::mousePressEvent(QMouseEvent* event) {
    using Unit = TerminalSelection::Unit;
    forceActiveFocus(Qt::MouseFocusReason);
    if (event->button() == Qt::LeftButton && event->modifiers() == Qt::ControlModifier && !link().isEmpty()) {
        openLink(link());
    } else if (agentTakesMouse(*event)) {
        m_drag = Drag::Reporting;
        select({});
        reportMouse(*event, "press", buttonName(event->button()));
    } else if (event->button() == Qt::MiddleButton) {
        pasteText(QGuiApplication::clipboard()->text(QClipboard::Selection));
    } else if (event->button() == Qt::LeftButton) {
        const QStyleHints& hints = *QGuiApplication::styleHints();
        const auto doubleClick = std::exchange(m_doubleClickTime, std::nullopt);
        const bool third = doubleClick &&
                           (event->position() - m_pointer).manhattanLength() <= hints.startDragDistance() &&
                           std::cmp_less(event->timestamp() - *doubleClick, hints.mouseDoubleClickInterval());
        const bool extends = event->modifiers().testFlag(Qt::ShiftModifier) && !m_selection.empty() &&
                             m_screen.state().mouse == terminal::MouseMode::Off;
        m_drag = Drag::Selecting;
        m_pointer = event->position();
        select(extends
                   ? m_selection.extendedTo(m_screen, pointAt(m_pointer))
                   : TerminalSelection(m_screen, pointAt(m_pointer), third ? Unit::Line : Unit::Character));
    } else {
        Q_EMIT menuRequested(event->position());
    }
}

void TerminalView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (m_drag == Drag::Selecting) {
        m_doubleClickTime = event->timestamp();
        select({m_screen, pointAt(event->position()), TerminalSelection::Unit::Word});
    }
}

void TerminalView::mouseMoveEvent(QMouseEvent* event) {
    if (m_drag == Drag::Selecting) {
        m_pointer = event->position();
        if (!m_dragScrollTimer.isActive() || contains(m_pointer)) {
            extendSelection();
        }
    } else if (m_drag == Drag::Reporting && m_screen.state().mouse >= terminal::MouseMode::Drag) {
        reportMouse(*event, "move", nullptr);
    }
}

/// While the pointer is held above or below the item, this also scrolls, and repeats.
void TerminalView::extendSelection() {
    const qreal beyond = m_pointer.y() - std::clamp<qreal>(m_pointer.y(), 0, height());
    if (beyond == 0) {
        m_dragScrollTimer.stop();
    } else {
        scrollTo(viewTop() + static_cast<int>(beyond / m_metrics.height) + (beyond < 0 ? -1 : 1));
        m_dragScrollTimer.start();
    }
    select(m_selection.extendedTo(m_screen, pointAt(m_pointer)));
}

void TerminalView::mouseReleaseEvent(QMouseEvent* event) {
    QClipboard& clipboard = *QGuiApplication::clipboard();
    if (m_drag == Drag::Reporting) {
        reportMouse(*event, "release", buttonName(event->button()));
    } else if (m_drag == Drag::Selecting && !m_selection.empty() && clipboard.supportsSelection()) {
        clipboard.setText(selectedText(), QClipboard::Selection);
    }
    if (event->buttons() == Qt::NoButton) {
        mouseUngrabEvent();
    }
}

void TerminalView::mouseUngrabEvent() {
    m_drag = Drag::None;
    m_dragScrollTimer.stop();
}

void TerminalView::hoverMoveEvent(QHoverEvent* event) {
    // Qt repeats the event with every frame that it draws.
    if (std::exchange(m_hoverPoint, event->position()) != event->position()) {
        updateLink();
    }
    if (agentTakesMouse(*event) && m_screen.state().mouse == terminal::MouseMode::Move) {
        reportMouse(*event, "move", nullptr);
    }
    event->ignore();
}

void TerminalView::hoverLeaveEvent(QHoverEvent* event) {
    m_hoverPoint.reset();
    updateLink();
    event->ignore();
}

void TerminalView::wheelEvent(QWheelEvent* event) {
    constexpr int notch = QWheelEvent::DefaultDeltasPerStep;
    if (m_fit == Fit::Glimpse && !hasActiveFocus()) {
        event->ignore(); // It scrolls the page of glimpses.
        return;
    }
    const QPoint turn = event->angleDelta();
    const bool sideways = std::abs(turn.x()) > std::abs(turn.y());
    if (m_fit == Fit::Whole && (sideways || event->modifiers().testFlag(Qt::ShiftModifier))) {
        constexpr int colsPerNotch = 8;
        panTo(m_pan - (sideways ? turn.x() : turn.y()) * colsPerNotch / notch);
        return;
    }
    const bool zooms = event->modifiers().testFlag(Qt::ControlModifier);
    const bool reports = agentTakesMouse(*event);
    m_wheelRemainder += turn.y() * (reports || zooms ? 1 : QGuiApplication::styleHints()->wheelScrollLines());
    const int steps = m_wheelRemainder / notch;
    m_wheelRemainder %= notch;
    if (zooms) {
        Q_EMIT zoomRequested(steps);
        return;
    }

    // A full-screen program has no scrollback, so the wheel is its arrow keys.
    const bool arrows =
        m_interactive && !m_scrolledTo && m_screen.state().has(terminal::State::AlternateScreen);
    if (!reports && !arrows) {
        scrollTo(viewTop() - steps);
        return;
    }
    for (int step = 0; step < std::abs(steps); ++step) {
        if (reports) {
            reportMouse(*event, "press", steps > 0 ? "wheel_up" : "wheel_down");
        } else {
            send(Json::object({{"type", "key"}, {"key", steps > 0 ? "up" : "down"}}));
        }
    }
}

} // namespace nodgate
