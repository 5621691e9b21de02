// TerminalView's keys, clipboard, input methods and focus.
#include "app/terminal_view/key_events.h"
#include "app/terminal_view/terminal_view.h"

#include <QClipboard>
#include <QGuiApplication>

namespace nodgate {

bool TerminalView::event(QEvent* event) {
    // Escape, Ctrl+W and the like belong to the agent, whatever shortcuts the window has.
    if (event->type() == QEvent::ShortcutOverride) {
        const auto& key = *static_cast<QKeyEvent*>(event);
        if (!yieldsToWindow(key) && (commandFor(key) || (m_interactive && !keyInput(key).isNull()))) {
            event->accept();
            return true;
        }
    }
    return QQuickPaintedItem::event(event);
}

void TerminalView::keyPressEvent(QKeyEvent* event) {
    if (const auto command = commandFor(*event)) {
        command();
    } else if (const Json key = keyInput(*event); m_interactive && !key.isNull()) {
        type(key);
    } else {
        event->ignore();
    }
}

/// What the view itself does for a key, if anything.
std::function<void()> TerminalView::commandFor(const QKeyEvent& event) {
    const Qt::KeyboardModifiers modifiers = event.modifiers() & ~Qt::KeypadModifier;
    const int key = event.key();
    const bool control = modifiers == Qt::ControlModifier;
    const bool shift = modifiers == Qt::ShiftModifier;
    const bool both = modifiers == (Qt::ControlModifier | Qt::ShiftModifier);
    if ((key == Qt::Key_C && (both || (control && !m_interactive))) || (key == Qt::Key_Insert && control)) {
        return [this] { copy(); };
    }
    if ((key == Qt::Key_V && both) || (key == Qt::Key_Insert && shift)) {
        return [this] { paste(); };
    }
    if ((key == Qt::Key_Tab || key == Qt::Key_Backtab) && (control || both)) {
        return [this, control] { nextItemInFocusChain(control)->forceActiveFocus(Qt::TabFocusReason); };
    }
    if (key == Qt::Key_Equal && control) { // Ctrl++ without its Shift.
        return [this] { Q_EMIT zoomRequested(1); };
    }
    if (key == Qt::Key_Menu || (key == Qt::Key_F10 && shift)) {
        return [this] { Q_EMIT menuRequested(boundingRect().center()); };
    }
    const bool scrolls = shift || (!m_interactive && modifiers == Qt::NoModifier);
    if (scrolls && (key == Qt::Key_PageUp || key == Qt::Key_PageDown)) {
        return [this, key] { scrollTo(viewTop() + (key == Qt::Key_PageUp ? 1 - rows() : rows() - 1)); };
    }
    if (scrolls && (key == Qt::Key_Home || key == Qt::Key_End)) {
        return [this, key] { scrollTo(key == Qt::Key_Home ? oldestTop() : liveTop()); };
    }
    return {};
}

void TerminalView::send(const Json& event) {
    if (m_interactive) {
        Q_EMIT input(QByteArray::fromStdString(event.dump()));
    }
}

/// Sends what the user typed, and shows where it goes.
void TerminalView::type(const Json& event) {
    select({});
    if (m_scrolledTo) {
        scrollTo(liveTop());
    }
    send(event);
}

void TerminalView::paste() {
    pasteText(QGuiApplication::clipboard()->text());
}

void TerminalView::pasteText(const QString& text) {
    const std::string bytes = text.toStdString();
    if (!m_interactive || bytes.empty()) {
        return;
    }
    if (std::ssize(bytes) > maxPasteBytes) {
        Q_EMIT problem(
            tr("Nothing was pasted: the text is larger than %1 MiB. Give it to the agent as a file.")
                .arg(maxPasteBytes >> 20));
        return;
    }
    type(Json::object({{"type", "paste"}, {"text", bytes}}));
}

void TerminalView::inputMethodEvent(QInputMethodEvent* event) {
    m_preedit = event->preeditString();
    m_preeditCursor = static_cast<int>(m_preedit.size());
    for (const QInputMethodEvent::Attribute& attribute : event->attributes()) {
        m_preeditCursor = attribute.type == QInputMethodEvent::Cursor ? attribute.start : m_preeditCursor;
    }
    if (!m_preedit.isEmpty()) {
        scrollTo(liveTop());
    }
    if (m_interactive && !event->commitString().isEmpty()) {
        type(Json::object({{"type", "text"}, {"text", event->commitString().toStdString()}}));
    }
    updateAll();
}

QVariant TerminalView::inputMethodQuery(Qt::InputMethodQuery query) const {
    switch (query) {
    case Qt::ImEnabled:
        return m_interactive;
    case Qt::ImCursorRectangle:
        return cursorRect();
    case Qt::ImFont:
        return m_shownFont;
    case Qt::ImHints:
        return static_cast<int>(Qt::ImhNoAutoUppercase | Qt::ImhNoPredictiveText | Qt::ImhMultiLine);
    default:
        return QQuickPaintedItem::inputMethodQuery(query);
    }
}

void TerminalView::focusInEvent(QFocusEvent* event) {
    QQuickPaintedItem::focusInEvent(event);
    reportFocus(true);
    requestSize();
}

void TerminalView::focusOutEvent(QFocusEvent* event) {
    QQuickPaintedItem::focusOutEvent(event);
    m_preedit.clear();
    reportFocus(false);
}

void TerminalView::reportFocus(bool focused) {
    if (m_screen.state().has(terminal::State::FocusReports)) {
        send(Json::object({{"type", "focus"}, {"focused", focused}}));
    }
    scrollTo(viewTop());
    updateAll();
}

} // namespace nodgate
