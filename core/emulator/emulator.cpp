#include "core/emulator/emulator.h"

#include "core/base/text.h"
#include "core/emulator/input.h"
#include "core/emulator/pen.h"

#include <algorithm>
#include <optional>

namespace nodgate::terminal {
namespace {

constexpr int synchronizedOutput = 2026;

bool isOneOf(char value, std::string_view set) {
    return set.find(value) != std::string_view::npos;
}

std::optional<State::Mode> modeNumbered(int number) {
    switch (number) {
    case 1:
        return State::ApplicationCursor;
    case 25:
        return State::CursorVisible;
    case 47:
    case 1047:
    case 1049:
        return State::AlternateScreen;
    case 1004:
        return State::FocusReports;
    case 1006:
        return State::SgrMouse;
    case 2004:
        return State::BracketedPaste;
    default:
        return std::nullopt;
    }
}

std::string titleFrom(std::string_view bytes) {
    std::string title;
    while (!bytes.empty()) {
        const CodePoint point = decodeUtf8(bytes);
        if (title.size() + point.length > maxTitleBytes) {
            break;
        }
        title += point.valid && isPrintable(point.value) ? bytes.substr(0, point.length) : "";
        bytes.remove_prefix(point.length);
    }
    return title;
}

/// Programs put file names into links as they are, though OSC 8 asks for ASCII.
Link linkFrom(std::string_view bytes) {
    std::string target;
    for (const char byte : bytes) {
        target += byte > ' ' && byte <= '~' ? std::string(1, byte) : '%' + toUpper(toHex({&byte, 1}));
    }
    return Link(target);
}

std::string colorReport(std::string_view number, std::uint32_t rgb) {
    std::string out = "\x1B]" + std::string(number) + ";rgb";
    for (const int shift : {16, 8, 0}) {
        out += (shift == 16 ? ':' : '/') + toHex(std::string(2, static_cast<char>(rgb >> shift)));
    }
    return out + "\x1B\\";
}

} // namespace

Emulator::Snapshot Emulator::snapshot() const {
    Snapshot snapshot;
    snapshot.m_copy.reset(new Emulator(*this));
    return snapshot;
}

std::string Emulator::write(std::string_view bytes) {
    parse(bytes);
    return m_machine.takeReplies();
}

std::string Emulator::input(const Json& event) {
    sendInput(m_machine, event);
    return m_machine.takeReplies();
}

void Emulator::resize(std::int64_t rows, std::int64_t cols) {
    const auto newRows = static_cast<int>(std::clamp<std::int64_t>(rows, minRows, maxRows));
    const auto newCols = static_cast<int>(std::clamp<std::int64_t>(cols, minCols, maxCols));
    if (newRows != m_machine.grid().rows() || newCols != m_machine.grid().cols()) {
        m_machine.resize(newRows, newCols);
    }
}

State Emulator::state() const {
    State state = m_state;
    state.rows = m_machine.grid().rows();
    state.cols = m_machine.grid().cols();
    state.cursorRow = m_machine.cursor().row;
    state.cursorCol = m_machine.cursor().col;
    return state;
}

void Emulator::onText(std::string_view text) {
    m_machine.print(text);
    std::size_t last = text.size() - 1;
    while ((text[last] & 0xC0) == 0x80) {
        --last;
    }
    m_lastCharacter = text.substr(last);
}

void Emulator::onControl(char control) {
    if (control >= '\b' && control <= '\r') {
        m_machine.control({&control, 1});
    } else if (control == 0x0E || control == 0x0F) {
        m_machine.shiftOut(control == 0x0E);
    }
}

void Emulator::onEscape(char intermediate, char command) {
    if (intermediate != 0) {
        if (isOneOf(intermediate, "()") && isOneOf(command, "0AB")) {
            m_machine.designate(intermediate, command);
        }
    } else if (command == '7' || command == '8') {
        saveCursor(command == '7');
    } else if (command == 'c') {
        hardReset();
    } else if (isOneOf(command, "DEHM=>")) {
        if (command == '=' || command == '>') {
            m_state.set(State::ApplicationKeypad, command == '=');
        }
        m_machine.control(std::string{'\x1B', command});
    }
}

void Emulator::onCsi(const Csi& csi) {
    const auto is = [&csi](char leader, char intermediate, std::string_view commands) {
        return csi.leader == leader && csi.intermediate == intermediate && isOneOf(csi.command, commands);
    };
    if (csi.leader == 0 && csi.intermediate == 0) {
        onPlainCsi(csi);
    } else if (is('?', 0, "hl")) {
        for (const Csi::Parameter& parameter : csi.parameters) {
            setPrivateMode(parameter.value, csi.command == 'h');
        }
    } else if (is('?', '$', "p")) {
        reportPrivateMode(csi);
    } else if (is('?', 0, "JKn") || is('>', 0, "cq")) {
        forward(csi);
    } else if (is(0, ' ', "q") && csi.at(0) <= 6) {
        m_state.cursorShape = static_cast<CursorShape>((csi.at(0) + 1) / 2);
    } else if (is(0, '!', "p")) {
        softReset();
    }
}

void Emulator::onPlainCsi(const Csi& csi) {
    if (csi.command == 'm') {
        applyRendition(m_machine.pen(), csi);
    } else if (isOneOf(csi.command, "@ABCDEFGHIJKLMPSTXZ`acdefghjklnr")) {
        forward(csi);
    } else if (csi.command == 'b') {
        repeatLastCharacter(csi.count());
    } else if (isOneOf(csi.command, "su") && csi.parameters.empty()) {
        saveCursor(csi.command == 's');
    }
}

/// No sequence that is forwarded has more than two parameters, and each reads 0 as left out.
void Emulator::forward(const Csi& csi) {
    std::string bytes = "\x1B[";
    bytes.append(csi.leader != 0 ? 1 : 0, csi.leader);
    bytes += csi.at(0) > 0 ? std::to_string(csi.at(0)) : "";
    bytes += csi.at(1) > 0 ? ';' + std::to_string(csi.at(1)) : "";
    bytes.append(csi.intermediate != 0 ? 1 : 0, csi.intermediate);
    m_machine.control(bytes + csi.command);
}

void Emulator::onOsc(std::string_view content) {
    if (content.starts_with("0;") || content.starts_with("2;")) {
        m_state.title = titleFrom(content.substr(2));
    } else if (content == "10;?") {
        m_machine.reply(colorReport("10", defaultForeground));
    } else if (content == "11;?") {
        m_machine.reply(colorReport("11", defaultBackground));
    } else if (content.starts_with("8;")) {
        const std::size_t end = content.find(';', 2);
        m_machine.setLink(end == std::string_view::npos ? Link() : linkFrom(content.substr(end + 1)));
    } else if (content == "7501;?") {
        m_machine.reply("\x1B]7501;?\x1B\\");
    } else if (content.starts_with("7501;")) {
        onStatus(content.substr(5));
    }
}

/// A report with an id is about one of the program's tasks, not about the program.
void Emulator::onStatus(std::string_view report) {
    std::string status = m_status;
    for (const std::string& pair : split(report, ':')) {
        if (pair.starts_with("id=")) {
            return;
        }
        if (pair.starts_with("state=")) {
            status = pair == "state=clear" ? "" : titleFrom(pair.substr(6));
        }
    }
    m_status = status;
}

void Emulator::setPrivateMode(int number, bool on) {
    const std::optional<State::Mode> mode = modeNumbered(number);
    const bool mouse = number == 1000 || number == 1002 || number == 1003;
    if (mode) {
        m_state.set(*mode, on);
    } else if (mouse) {
        const MouseMode motion = number == 1002 ? MouseMode::Drag : MouseMode::Move;
        m_state.mouse = on ? (number == 1000 ? MouseMode::Click : motion) : MouseMode::Off;
    }
    if (mode == State::AlternateScreen) {
        m_machine.useAlternateScreen(on);
    } else if (number == synchronizedOutput) {
        m_synchronizing = on;
    } else if (number == 1048) {
        saveCursor(on);
    } else if ((mode && mode != State::CursorVisible) || mouse || number == 6 || number == 7) {
        m_machine.control("\x1B[?" + std::to_string(number) + (on ? 'h' : 'l'));
    }
}

void Emulator::reportPrivateMode(const Csi& csi) {
    const int number = csi.at(0);
    const std::optional<State::Mode> mode = modeNumbered(number);
    std::string status = "0";
    if (mode || number == synchronizedOutput) {
        status = (mode ? m_state.has(*mode) : m_synchronizing) ? "1" : "2";
    } else if (number == 6 || number == 7 || (number >= 1000 && number <= 1003)) {
        forward(csi);
        return;
    }
    m_machine.reply("\x1B[?" + std::to_string(number) + ';' + status + "$y");
}

void Emulator::saveCursor(bool save) {
    // After ESC 8, unlike after this, libvterm does not bring the cursor back inside a screen
    // that has shrunk.
    m_machine.control(save ? "\x1B[?1048h" : "\x1B[?1048l");
    if (save) {
        m_savedPen = m_machine.pen();
    } else {
        m_machine.pen() = m_savedPen;
    }
}

void Emulator::repeatLastCharacter(int count) {
    std::string text;
    for (int i = 0; i < std::min(count, maxCols); ++i) {
        text += m_lastCharacter;
    }
    m_machine.print(text);
}

void Emulator::useAscii() {
    m_machine.designate('(', 'B');
    m_machine.shiftOut(false);
}

/// libvterm's own would also turn off the mouse and bracketed paste, which xterm's does not.
void Emulator::softReset() {
    m_machine.pen() = {};
    saveCursor(true);
    m_machine.control("\x1B[?1;6l\x1B[?7h\x1B[4l\x1B[r\x1B>");
    useAscii();
    saveCursor(false);
    m_state.set(State::ApplicationCursor, false);
    m_state.set(State::ApplicationKeypad, false);
    m_state.set(State::CursorVisible, true);
}

void Emulator::hardReset() {
    m_machine.useAlternateScreen(false);
    m_machine.pen() = {};
    m_machine.control("\033c\x1B[?1006l");
    useAscii();
    saveCursor(true);
    m_machine.setLink({});
    m_state = {};
    m_status.clear();
    m_synchronizing = false;
}

} // namespace nodgate::terminal
