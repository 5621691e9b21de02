// BrowserView's keys, clipboard, input methods and pointer.

#include "app/gui/browser/browser_keys.h"
#include "app/gui/browser/browser_view.h"
#include "app/gui/typed.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QStyleHints>

namespace nodgate::gui {
namespace {

/// Stays the same from press to release, though Shift may change the key's name meanwhile.
quint32 placeOfKey(const QKeyEvent& event) {
    return event.nativeScanCode() != 0 ? event.nativeScanCode() : static_cast<quint32>(event.key());
}

bool isPasteKey(const QKeyEvent& event) {
    return event.matches(QKeySequence::Paste) ||
           event.keyCombination() == (Qt::ControlModifier | Qt::ShiftModifier | Qt::Key_V);
}

const char* nameOfButton(Qt::MouseButtons buttons) {
    return buttons.testFlag(Qt::LeftButton)     ? "left"
           : buttons.testFlag(Qt::RightButton)  ? "right"
           : buttons.testFlag(Qt::MiddleButton) ? "middle"
                                                : "none";
}

} // namespace

bool BrowserView::event(QEvent* event) {
    // Redo in a page, where the window would pause the run.
    if (event->type() == QEvent::ShortcutOverride && interactive() &&
        static_cast<QKeyEvent*>(event)->keyCombination() ==
            (Qt::ControlModifier | Qt::ShiftModifier | Qt::Key_Z)) {
        event->accept();
        return true;
    }
    return QQuickPaintedItem::event(event);
}

void BrowserView::sendKey(const char* action, const QString& key, const QString& text,
                          Qt::KeyboardModifiers modifiers) {
    m_browser->send(Json::object({{"type", "key"},
                                  {"action", action},
                                  {"key", key.toStdString()},
                                  {"text", text.toStdString()},
                                  {"modifiers", modifierBitsOf(modifiers)}}));
}

void BrowserView::keyPressEvent(QKeyEvent* event) {
    if (!interactive()) {
        event->ignore();
    } else if (isPasteKey(*event)) {
        m_browser->sendText(QGuiApplication::clipboard()->text());
    } else if (const QString key = domKeyOf(*event); !key.isEmpty()) {
        m_heldKeys[placeOfKey(*event)] = key;
        sendKey("press", key, typedTextOf(*event), event->modifiers());
    }
}

void BrowserView::keyReleaseEvent(QKeyEvent* event) {
    if (event->isAutoRepeat()) {
        return;
    }
    if (const auto held = m_heldKeys.extract(placeOfKey(*event))) {
        sendKey("release", held.mapped(), {}, event->modifiers());
    }
}

void BrowserView::inputMethodEvent(QInputMethodEvent* event) {
    if (interactive()) {
        m_preedit = shown(event->preeditString().toStdString());
        Q_EMIT preeditChanged();
        m_browser->sendText(event->commitString());
    }
}

QVariant BrowserView::inputMethodQuery(Qt::InputMethodQuery query) const {
    switch (query) {
    case Qt::ImEnabled:
        return interactive();
    case Qt::ImCursorRectangle: // The page's caret is unknown, but it is mostly where the last click was.
        return QRectF(m_click.place, QSizeF(1, 16));
    case Qt::ImHints: // What is typed here is often a password.
        return static_cast<int>(Qt::ImhNoAutoUppercase | Qt::ImhNoPredictiveText | Qt::ImhSensitiveData);
    default:
        return QQuickPaintedItem::inputMethodQuery(query);
    }
}

void BrowserView::focusOutEvent(QFocusEvent* event) {
    QQuickPaintedItem::focusOutEvent(event);
    letGo();
}

void BrowserView::letGo() {
    if (!m_browser) {
        return;
    }
    releaseButtons(Qt::AllButtons, {});
    for (const auto& [place, key] : std::exchange(m_heldKeys, {})) {
        sendKey("release", key, {}, {});
    }
    if (!std::exchange(m_preedit, {}).isEmpty()) {
        Q_EMIT preeditChanged();
    }
}

void BrowserView::sendMouse(const char* action, Qt::MouseButtons buttons, int clicks,
                            Qt::KeyboardModifiers modifiers) {
    m_browser->send(Json::object({{"type", "mouse"},
                                  {"action", action},
                                  {"button", nameOfButton(buttons)},
                                  {"x", m_pointer.x()},
                                  {"y", m_pointer.y()},
                                  {"clicks", clicks},
                                  {"modifiers", modifierBitsOf(modifiers)}}));
}

void BrowserView::mousePressEvent(QMouseEvent* event) {
    forceActiveFocus(Qt::MouseFocusReason);
    if (!interactive() || !pageRect().contains(event->position())) {
        return;
    }
    const QStyleHints& hints = *QGuiApplication::styleHints();
    const bool again =
        event->button() == m_click.button &&
        std::cmp_less(event->timestamp() - m_click.time, hints.mouseDoubleClickInterval()) &&
        (event->position() - m_click.place).manhattanLength() <= hints.mouseDoubleClickDistance();
    m_click = {event->button(), event->position(), event->timestamp(), again ? m_click.count % 3 + 1 : 1};
    m_pointer = pixelAt(event->position());
    m_heldButtons |= event->button();
    sendMouse("press", event->button(), m_click.count, event->modifiers());
    updateInputMethod(Qt::ImCursorRectangle);
}

void BrowserView::movePointer(const QSinglePointEvent& event) {
    const bool concerned = m_heldButtons != Qt::NoButton || pageRect().contains(event.position());
    // Qt repeats the last hover with every frame that it draws, and the page would answer with another.
    if (const QPoint pixel = pixelAt(event.position());
        interactive() && concerned && std::exchange(m_pointer, pixel) != pixel) {
        sendMouse("move", m_heldButtons, 0, event.modifiers());
    }
}

void BrowserView::mouseMoveEvent(QMouseEvent* event) {
    movePointer(*event);
}

void BrowserView::hoverMoveEvent(QHoverEvent* event) {
    movePointer(*event);
}

void BrowserView::mouseReleaseEvent(QMouseEvent* event) {
    movePointer(*event);
    releaseButtons(event->button(), event->modifiers());
}

void BrowserView::releaseButtons(Qt::MouseButtons buttons, Qt::KeyboardModifiers modifiers) {
    for (const Qt::MouseButton button : {Qt::LeftButton, Qt::MiddleButton, Qt::RightButton}) {
        if (m_browser && (buttons & m_heldButtons).testFlag(button)) {
            m_heldButtons.setFlag(button, false);
            sendMouse("release", button, m_click.count, modifiers);
        }
    }
}

void BrowserView::wheelEvent(QWheelEvent* event) {
    if (!interactive() || !pageRect().contains(event->position())) {
        event->ignore();
        return;
    }
    // A notch is 120 eighths of a degree, and as many pixels in Chromium.
    const QPoint step = event->pixelDelta().isNull() ? event->angleDelta() : event->pixelDelta();
    const QPoint pixel = pixelAt(event->position());
    m_browser->send(Json::object(
        {{"type", "wheel"}, {"x", pixel.x()}, {"y", pixel.y()}, {"dx", -step.x()}, {"dy", -step.y()}}));
}

} // namespace nodgate::gui
