#include "app/gui/browser/browser_keys.h"

#include "app/gui/typed.h"

#include <algorithm>
#include <map>

namespace nodgate::gui {
namespace {

bool isTypable(const QString& text) {
    return !text.isEmpty() &&
           std::ranges::none_of(text, [](QChar each) { return each.category() == QChar::Other_Control; });
}

} // namespace

QString domKeyOf(const QKeyEvent& event) {
    static const std::map<int, const char*> names{{Qt::Key_Return, "Enter"},
                                                  {Qt::Key_Enter, "Enter"},
                                                  {Qt::Key_Tab, "Tab"},
                                                  {Qt::Key_Backtab, "Tab"},
                                                  {Qt::Key_Backspace, "Backspace"},
                                                  {Qt::Key_Delete, "Delete"},
                                                  {Qt::Key_Insert, "Insert"},
                                                  {Qt::Key_Escape, "Escape"},
                                                  {Qt::Key_Left, "ArrowLeft"},
                                                  {Qt::Key_Right, "ArrowRight"},
                                                  {Qt::Key_Up, "ArrowUp"},
                                                  {Qt::Key_Down, "ArrowDown"},
                                                  {Qt::Key_Home, "Home"},
                                                  {Qt::Key_End, "End"},
                                                  {Qt::Key_PageUp, "PageUp"},
                                                  {Qt::Key_PageDown, "PageDown"},
                                                  {Qt::Key_Shift, "Shift"},
                                                  {Qt::Key_Control, "Control"},
                                                  {Qt::Key_Alt, "Alt"},
                                                  {Qt::Key_AltGr, "AltGraph"},
                                                  {Qt::Key_Meta, "Meta"},
                                                  {Qt::Key_CapsLock, "CapsLock"},
                                                  {Qt::Key_Menu, "ContextMenu"}};
    const int key = event.key();
    if (const auto named = names.find(key); named != names.end()) {
        return named->second;
    }
    if (key >= Qt::Key_F1 && key <= Qt::Key_F12) {
        return "F" + QString::number(key - Qt::Key_F1 + 1);
    }
    if (isTypable(event.text())) {
        return event.text();
    }
    // With Ctrl the text is a control character, and the key's code is that of its capital.
    if (key >= Qt::Key_Space && key <= QChar::LastValidCodePoint) {
        const auto code = static_cast<char32_t>(key);
        const QString capital = QString::fromUcs4(&code, 1);
        return event.modifiers().testFlag(Qt::ShiftModifier) ? capital : capital.toLower();
    }
    return {};
}

QString typedTextOf(const QKeyEvent& event) {
    if (event.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier)) {
        return {};
    }
    if (event.key() == Qt::Key_Return || event.key() == Qt::Key_Enter) {
        return "\r";
    }
    return isTypable(event.text()) ? event.text() : QString();
}

int modifierBitsOf(Qt::KeyboardModifiers modifiers) {
    const auto bit = [modifiers](Qt::KeyboardModifier which, int value) {
        return modifiers.testFlag(which) ? value : 0;
    };
    return bit(Qt::AltModifier, 1) + bit(Qt::ControlModifier, 2) + bit(Qt::MetaModifier, 4) +
           bit(Qt::ShiftModifier, 8);
}

} // namespace nodgate::gui
