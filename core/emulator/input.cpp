#include "core/emulator/input.h"

#include "core/base/text.h"

#include <vterm.h>

#include <algorithm>

namespace nodgate::terminal {
namespace {

VTermModifier modifiersOf(const Json& event) {
    return static_cast<VTermModifier>((event["shift"].boolean() ? VTERM_MOD_SHIFT : 0) |
                                      (event["alt"].boolean() ? VTERM_MOD_ALT : 0) |
                                      (event["ctrl"].boolean() ? VTERM_MOD_CTRL : 0));
}

VTermKey keyNamed(std::string_view name) {
    static constexpr std::array<std::pair<std::string_view, VTermKey>, 14> keys{{
        {"enter", VTERM_KEY_ENTER},
        {"tab", VTERM_KEY_TAB},
        {"backspace", VTERM_KEY_BACKSPACE},
        {"escape", VTERM_KEY_ESCAPE},
        {"up", VTERM_KEY_UP},
        {"down", VTERM_KEY_DOWN},
        {"left", VTERM_KEY_LEFT},
        {"right", VTERM_KEY_RIGHT},
        {"insert", VTERM_KEY_INS},
        {"delete", VTERM_KEY_DEL},
        {"home", VTERM_KEY_HOME},
        {"end", VTERM_KEY_END},
        {"page_up", VTERM_KEY_PAGEUP},
        {"page_down", VTERM_KEY_PAGEDOWN},
    }};
    for (const auto& [known, key] : keys) {
        if (name == known) {
            return key;
        }
    }
    const std::int64_t number = name.starts_with('f') ? parseInteger(name.substr(1)).value_or(0) : 0;
    return number >= 1 && number <= 12 ? static_cast<VTermKey>(VTERM_KEY_FUNCTION(number)) : VTERM_KEY_NONE;
}

char32_t withControl(char32_t character) {
    if (character == U' ' || (character >= U'@' && character <= U'~')) {
        return character & 0x1FU;
    }
    if (character >= U'3' && character <= U'7') {
        return character - U'3' + 0x1B;
    }
    if (character == U'/' || character == U'-') {
        return 0x1F;
    }
    return character == U'2' ? 0 : character;
}

// For many keys with Ctrl or Shift libvterm writes CSI u, which a program that has not asked for it
// shows as junk. Those keys get their traditional bytes instead.
void sendCharacter(Machine& machine, char32_t character, VTermModifier modifiers) {
    machine.reply((modifiers & VTERM_MOD_ALT) != 0 ? "\x1B" : "");
    const bool control = (modifiers & VTERM_MOD_CTRL) != 0;
    vterm_keyboard_unichar(machine.handle(), control ? withControl(character) : character, VTERM_MOD_NONE);
}

void sendKey(Machine& machine, const std::string& name, VTermModifier modifiers) {
    const VTermKey key = keyNamed(name);
    const bool shift = (modifiers & VTERM_MOD_SHIFT) != 0;
    const auto onlyAlt = static_cast<VTermModifier>(modifiers & VTERM_MOD_ALT);
    if (key == VTERM_KEY_NONE) {
        if (!name.empty() && decodeUtf8(name).length == name.size()) {
            sendCharacter(machine, decodeUtf8(name).value, modifiers);
        }
    } else if (key == VTERM_KEY_ENTER && shift) {
        vterm_keyboard_key(machine.handle(), key, VTERM_MOD_ALT); // What agents read as a new line.
    } else if (key == VTERM_KEY_TAB && shift) {
        vterm_keyboard_key(machine.handle(), key, VTERM_MOD_SHIFT);
    } else if (key == VTERM_KEY_BACKSPACE && (modifiers & VTERM_MOD_CTRL) != 0) {
        sendCharacter(machine, U'h', modifiers);
    } else {
        vterm_keyboard_key(machine.handle(), key, key <= VTERM_KEY_ESCAPE ? onlyAlt : modifiers);
    }
}

/// Text as if typed. Controls are left out: ESC could end a bracketed paste, so that the rest ran
/// as commands, and Ctrl+C would signal the agent.
std::string typedForm(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        const CodePoint point = decodeUtf8(text);
        if (point.value == U'\n' || point.value == U'\r') {
            out += '\r';
        } else if (point.value == U'\t' || isPrintable(point.value)) {
            appendUtf8(out, point.value);
        }
        text.remove_prefix(text.starts_with("\r\n") ? 2 : point.length);
    }
    return out;
}

void sendMouse(Machine& machine, const Json& event) {
    static constexpr std::array<std::string_view, 5> buttons{"left", "middle", "right", "wheel_up",
                                                             "wheel_down"};
    const auto within = [&event](std::string_view member, int size) {
        return static_cast<int>(std::clamp<std::int64_t>(event[member].integer(), 0, size - 1));
    };
    const VTermModifier modifiers = modifiersOf(event);
    vterm_mouse_move(machine.handle(), within("row", machine.grid().rows()),
                     within("col", machine.grid().cols()), modifiers);
    const std::string& action = event["action"].str();
    const auto button = std::ranges::find(buttons, event["button"].str());
    if (button != buttons.end() && (action == "press" || action == "release")) {
        vterm_mouse_button(machine.handle(), static_cast<int>(button - buttons.begin()) + 1,
                           action == "press", modifiers);
    }
}

} // namespace

void sendInput(Machine& machine, const Json& event) {
    const std::string& type = event["type"].str();
    if (type == "key") {
        sendKey(machine, event["key"].str(), modifiersOf(event));
    } else if (type == "text") {
        machine.reply(typedForm(event["text"].str()));
    } else if (type == "paste") {
        vterm_keyboard_start_paste(machine.handle());
        machine.reply(typedForm(event["text"].str()));
        vterm_keyboard_end_paste(machine.handle());
    } else if (type == "mouse") {
        sendMouse(machine, event);
    } else if (type == "focus") {
        const auto report = event["focused"].boolean() ? vterm_state_focus_in : vterm_state_focus_out;
        report(vterm_obtain_state(machine.handle()));
    }
}

} // namespace nodgate::terminal
