#include "app/terminal_view/key_events.h"

#include <array>

namespace nodgate {
namespace {

std::string specialKeyName(int key) {
    static constexpr std::array<std::pair<int, const char*>, 16> names{{
        {Qt::Key_Return, "enter"},
        {Qt::Key_Enter, "enter"},
        {Qt::Key_Tab, "tab"},
        {Qt::Key_Backtab, "tab"},
        {Qt::Key_Backspace, "backspace"},
        {Qt::Key_Escape, "escape"},
        {Qt::Key_Up, "up"},
        {Qt::Key_Down, "down"},
        {Qt::Key_Left, "left"},
        {Qt::Key_Right, "right"},
        {Qt::Key_Insert, "insert"},
        {Qt::Key_Delete, "delete"},
        {Qt::Key_Home, "home"},
        {Qt::Key_End, "end"},
        {Qt::Key_PageUp, "page_up"},
        {Qt::Key_PageDown, "page_down"},
    }};
    for (const auto& [known, name] : names) {
        if (key == known) {
            return name;
        }
    }
    return key >= Qt::Key_F1 && key <= Qt::Key_F12 ? 'f' + std::to_string(key - Qt::Key_F1 + 1) : "";
}

/// The character of a key pressed with Ctrl or Alt.
QString chordCharacter(const QKeyEvent& event) {
    if (event.key() < Qt::Key_Space || event.key() > Qt::Key_AsciiTilde) {
        return event.text(); // Other layouts give Ctrl+C's byte here.
    }
    const QChar character(event.key());
    return event.modifiers().testFlag(Qt::ShiftModifier) ? character : character.toLower();
}

bool isControlShiftLetter(const QKeyEvent& event) {
    return event.modifiers().testFlags(Qt::ControlModifier | Qt::ShiftModifier) && event.key() >= Qt::Key_A &&
           event.key() <= Qt::Key_Z;
}

} // namespace

Json keyInput(const QKeyEvent& event) {
    Qt::KeyboardModifiers modifiers = event.modifiers();
    if (modifiers.testFlag(Qt::MetaModifier) || isControlShiftLetter(event)) {
        return {};
    }
    modifiers.setFlag(Qt::ShiftModifier,
                      modifiers.testFlag(Qt::ShiftModifier) || event.key() == Qt::Key_Backtab);
    std::string name = specialKeyName(event.key());
    if (name.empty() && modifiers.testAnyFlags(Qt::ControlModifier | Qt::AltModifier)) {
        name = chordCharacter(event).toStdString();
    }
    if (!name.empty()) {
        return withModifiers(Json::object({{"type", "key"}, {"key", name}}), modifiers);
    }
    return event.text().isEmpty() ? Json()
                                  : Json::object({{"type", "text"}, {"text", event.text().toStdString()}});
}

bool yieldsToWindow(const QKeyEvent& event) {
    const int key = event.key();
    const bool switches =
        key == Qt::Key_Tab || key == Qt::Key_Backtab || key == Qt::Key_PageUp || key == Qt::Key_PageDown;
    const bool noControlCode = (key >= Qt::Key_0 && key <= Qt::Key_9) || key == Qt::Key_Comma ||
                               key == Qt::Key_Plus || key == Qt::Key_Minus || key == Qt::Key_Equal;
    const bool shift = event.modifiers().testFlag(Qt::ShiftModifier);
    return key == Qt::Key_F6 ||
           (event.modifiers().testFlag(Qt::ControlModifier) && (switches || noControlCode || shift));
}

Json withModifiers(Json input, Qt::KeyboardModifiers modifiers) {
    static constexpr std::array<std::pair<Qt::KeyboardModifier, const char*>, 3> names{
        {{Qt::ShiftModifier, "shift"}, {Qt::AltModifier, "alt"}, {Qt::ControlModifier, "ctrl"}}};
    for (const auto& [modifier, name] : names) {
        if (modifiers.testFlag(modifier)) {
            input.set(name, true);
        }
    }
    return input;
}

} // namespace nodgate
