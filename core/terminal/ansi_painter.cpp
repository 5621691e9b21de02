#include "core/terminal/ansi_painter.h"

#include "core/terminal/line_reader.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace nodgate::terminal {
namespace {

std::string sequence(std::int64_t number, std::string_view command) {
    return "\x1B[" + std::to_string(number) + std::string(command);
}

std::string privateMode(int number, bool on) {
    return "\x1B[?" + std::to_string(number) + (on ? 'h' : 'l');
}

/// Writes ";NUMBER", for a number below 1000, and returns its end.
char* putParameter(char* at, std::uint32_t number) {
    *at = ';';
    return std::to_chars(at + 1, at + 4, number).ptr;
}

/// `base` is 30 for the foreground and 40 for the background.
char* putColor(char* at, Color color, unsigned base) {
    const std::uint32_t value = color.value();
    if (color.kind() == Color::Default) {
        return at;
    }
    if (color.kind() == Color::Rgb) {
        for (const std::uint32_t number : {base + 8, 2U, value >> 16, value >> 8 & 0xFF, value & 0xFF}) {
            at = putParameter(at, number);
        }
        return at;
    }
    if (value < 16) {
        return putParameter(at, value < 8 ? base + value : base + 52 + value);
    }
    return putParameter(putParameter(putParameter(at, base + 8), 5), value);
}

void appendStyle(std::string& out, const Style& style) {
    static constexpr std::array<std::pair<unsigned, unsigned>, 7> codes{{
        {Style::Bold, 1},
        {Style::Dim, 2},
        {Style::Italic, 3},
        {Style::Underline | Style::DoubleUnderline | Style::CurlyUnderline, 4},
        {Style::Reverse, 7},
        {Style::Conceal, 8},
        {Style::Strike, 9},
    }};
    std::array<char, 4 + 4 * (codes.size() + 10)> bytes{"\x1B[0"};
    char* at = bytes.data() + 3;
    for (const auto& [attribute, code] : codes) {
        at = style.has(attribute) ? putParameter(at, code) : at;
    }
    at = putColor(putColor(at, style.foreground, 30), style.background, 40);
    *at++ = 'm';
    out.append(bytes.data(), static_cast<std::size_t>(at - bytes.data()));
}

/// Writes a line from the first column and erases what stood to the right of it.
void appendCells(std::string& out, std::string_view encoded, int cols) {
    Style style;
    int col = 0;
    for (LineReader reader(encoded); col < cols && reader.next();) {
        const Cell& cell = reader.cell();
        if (reader.run().empty() && reader.end() > cols) {
            break;
        }
        if (cell.style != style) {
            style = cell.style;
            appendStyle(out, style);
        }
        out += reader.run().substr(0, cols - col);
        col = std::min(reader.end(), cols);
        if (reader.run().empty()) {
            cell.appendTo(out);
            // Terminals disagree about the width of emoji and of characters with marks.
            if (col < cols && (cell.chars[1] != 0 || cell.width == 2 || cell.chars[0] > 0xFFFF)) {
                out += sequence(col + 1, "G");
            }
        }
    }
    out += style == Style{} ? "" : "\x1B[0m";
    out += col < cols ? "\x1B[K" : "";
}

} // namespace

std::string AnsiPainter::begin(int rows, int cols) {
    *this = {};
    resize(rows, cols);
    m_rewrapped = false;
    return "\x1B[0m";
}

void AnsiPainter::resize(int rows, int cols) {
    m_rewrapped = m_rewrapped || rows != m_rows || cols != m_cols;
    m_rows = rows > 0 ? rows : State{}.rows;
    m_cols = std::max(cols, 0);
    forgetUpTo(std::min(paintedEnd() - m_rows, m_at));
}

std::string AnsiPainter::paint(std::string_view frameBytes) {
    const bool started = m_screen.started();
    if (!m_screen.apply(frameBytes)) {
        return {};
    }
    if (!started) {
        m_first = m_at = std::min<LineNumber>(m_screen.firstLine(), 0);
    }
    const State& state = m_screen.state();
    return repaint(started && (state.rows != m_mirrored.rows || state.cols != m_mirrored.cols));
}

std::string AnsiPainter::notice(std::string_view text) {
    Line line;
    for (const char byte : text.substr(0, maxCols)) {
        const char32_t shown = byte >= ' ' && byte <= '~' ? static_cast<char32_t>(byte) : U'?';
        line.cells.push_back({.chars = {shown}, .style = {.attributes = Style::Reverse}});
    }
    const std::string before = std::exchange(m_notice, encodeLine(line));
    return before != m_notice && m_screen.started() ? repaint(false) : "";
}

std::string AnsiPainter::repaint(bool resized) {
    // With autowrap off, a line that the terminal finds too wide cannot push the others down.
    m_out = privateMode(2026, true) + privateMode(25, false) + privateMode(7, false);
    const State& state = m_screen.state();
    catchUp(resized);

    // A mouse report counts rows from the terminal's top, so the screen must start there.
    const bool whole = state.has(State::AlternateScreen) || state.mouse != MouseMode::Off;
    const LineNumber cursor = m_screen.cursorLine();
    const LineNumber wanted = whole ? m_screen.endLine() : std::max(m_screen.contentEnd(), cursor + 1);
    const LineNumber room = std::min(m_screen.endLine(), cursor + m_rows);
    const LineNumber contentEnd = std::min(wanted + (m_notice.empty() ? 0 : 1), room);
    const LineNumber end = std::max(paintedEnd(), contentEnd);
    for (LineNumber number = m_first; number < end; ++number) {
        paintLine(number,
                  number + 1 == contentEnd && !m_notice.empty() ? m_notice : m_screen.encodedLine(number));
    }
    moveTo(cursor);
    // A line that has left the agent's screen is final.
    forgetUpTo(m_screen.topLine());
    m_out += sequence(state.cursorCol + 1, "G") + privateMode(7, true);
    mirrorModes(state);
    m_out += state.has(State::CursorVisible) ? privateMode(25, true) : "";
    return std::exchange(m_out, {}) + privateMode(2026, false);
}

std::string AnsiPainter::end() {
    m_out = notice({});
    if (m_screen.started()) {
        moveTo(std::clamp(m_screen.contentEnd(), m_first, paintedEnd()));
        m_out += '\r';
    }
    mirrorModes({});
    return std::exchange(m_out, {}) + "\x1B[0m" + privateMode(25, true);
}

/// Brings the painted lines back in step where they cannot simply be continued.
void AnsiPainter::catchUp(bool resized) {
    const LineNumber cursor = m_screen.cursorLine();
    const LineNumber reachable = std::max(m_screen.topLine(), cursor - m_rows + 1);
    if (resized && std::exchange(m_rewrapped, false)) {
        // The terminal has rewrapped the rows above its cursor much as the worker has.
        m_first = reachable;
        m_at = cursor;
        restartAt(reachable);
    }
    if (cursor < m_first) {
        restartAt(reachable);
    } else if (m_first < m_screen.firstLine()) {
        const LineNumber missed = m_screen.firstLine() - m_first;
        // An empty scrollback was cleared by the agent; a full one has overflowed.
        const bool overflowed = m_screen.firstLine() < m_screen.topLine();
        restartAt(m_screen.firstLine());
        if (overflowed) {
            m_out += "[" + std::to_string(missed) + " lines are only in nodgate transcript]\r\n";
        }
    }
}

/// Erases the painted lines, and gives the first of them a new number.
void AnsiPainter::restartAt(LineNumber number) {
    moveTo(m_first);
    m_out += "\r\x1B[J";
    m_painted.assign(1, {});
    m_first = m_at = number;
}

void AnsiPainter::paintLine(LineNumber number, std::string_view encoded) {
    if (number == paintedEnd()) {
        moveTo(number);
    }
    if (m_painted[number - m_first] != encoded) {
        moveTo(number);
        m_out += '\r';
        appendCells(m_out, encoded, m_cols > 0 ? m_cols : m_screen.state().cols);
        m_painted[number - m_first] = encoded;
    }
}

/// `number` is a painted line, or the one after them.
void AnsiPainter::moveTo(LineNumber number) {
    const LineNumber target = std::min(number, paintedEnd() - 1);
    if (target != m_at) {
        m_out += target < m_at ? sequence(m_at - target, "A") : sequence(target - m_at, "B");
        m_at = target;
    }
    if (number > target) {
        openLine();
    }
}

/// Moves from the last painted line to a new one, scrolling the terminal where it must.
void AnsiPainter::openLine() {
    const bool wraps = m_cols == m_screen.state().cols && LineReader(m_painted.back()).wraps();
    const Line last = wraps ? decodeLine(m_painted.back()) : Line{};
    if (wraps && last.size() == m_cols && last.cells.back().isAscii()) {
        // Lets the terminal wrap by itself, so that it copies a long line or URL in one piece.
        const Cell& edge = last.cells.back();
        m_out += sequence(m_cols, "G") + privateMode(7, true);
        appendStyle(m_out, edge.style);
        edge.appendTo(m_out);
        m_out += "\x1B[0m " + privateMode(7, false);
    } else {
        m_out += "\r\n";
    }
    m_painted.emplace_back();
    ++m_at;
    forgetUpTo(paintedEnd() - m_rows);
}

void AnsiPainter::forgetUpTo(LineNumber number) {
    for (; m_first < number; ++m_first) {
        m_painted.pop_front();
    }
}

void AnsiPainter::mirrorModes(const State& wanted) {
    static constexpr std::array<std::pair<State::Mode, int>, 4> modes{{
        {State::ApplicationCursor, 1},
        {State::FocusReports, 1004},
        {State::SgrMouse, 1006},
        {State::BracketedPaste, 2004},
    }};
    for (const auto& [mode, number] : modes) {
        m_out += wanted.has(mode) != m_mirrored.has(mode) ? privateMode(number, wanted.has(mode)) : "";
    }
    if (wanted.has(State::ApplicationKeypad) != m_mirrored.has(State::ApplicationKeypad)) {
        m_out += wanted.has(State::ApplicationKeypad) ? "\x1B=" : "\x1B>";
    }
    if (wanted.mouse != m_mirrored.mouse) {
        static constexpr std::array<int, 4> numbers{0, 1000, 1002, 1003};
        for (const auto& [mouse, on] : {std::pair{m_mirrored.mouse, false}, std::pair{wanted.mouse, true}}) {
            m_out += mouse == MouseMode::Off ? "" : privateMode(numbers.at(static_cast<int>(mouse)), on);
        }
    }
    if (wanted.cursorShape != m_mirrored.cursorShape) {
        const int steadyShape = 2 * static_cast<int>(wanted.cursorShape);
        m_out += sequence(steadyShape, " q");
    }
    m_mirrored = wanted;
}

} // namespace nodgate::terminal
