#include "core/terminal/screen.h"

#include <algorithm>

namespace nodgate::terminal {

bool Screen::apply(std::string_view frameBytes) {
    Frame frame = decodeFrame(frameBytes);
    if (frame.full) {
        m_rows.assign(frame.state.rows, {});
        m_scrollback.keep(0);
    } else if (!follows(frame)) {
        return false;
    }
    for (const std::string_view line : frame.scrolled) {
        m_scrollback.push(line);
    }
    m_scrollback.keep(frame.kept);
    m_scrollback.renumber(frame.top);
    for (const auto& [row, line] : frame.rows) {
        m_rows[row] = line;
    }
    m_state = std::move(frame.state);
    m_started = true;
    m_replaced = frame.full;
    m_widest = std::max(frame.widest, frame.full ? 0 : m_widest);
    return true;
}

bool Screen::follows(const Frame& frame) const {
    return m_started && frame.state.rows == m_state.rows && frame.state.cols == m_state.cols &&
           std::ssize(frame.scrolled) == std::min<LineNumber>(frame.top - topLine(), frame.kept);
}

LineNumber Screen::contentEnd() const {
    LineNumber end = endLine();
    while (end > topLine() && line(end - 1).isBlank()) {
        --end;
    }
    return end;
}

std::string_view Screen::encodedLine(LineNumber number) const {
    if (number < firstLine() || number >= endLine()) {
        return {};
    }
    return number < topLine() ? m_scrollback.at(number) : m_rows[number - topLine()];
}

std::string Screen::text() const {
    std::vector<Line> rows;
    rows.reserve(m_rows.size());
    for (const std::string& row : m_rows) {
        rows.push_back(decodeLine(row));
    }
    return screenText(rows);
}

std::string screenText(const std::vector<Line>& rows) {
    std::string out;
    for (const Line& row : rows) {
        out += row.text();
        out.erase(out.find_last_not_of(' ') + 1);
        out += '\n';
    }
    out.erase(out.find_last_not_of('\n') + 1);
    return out.empty() ? out : out + '\n';
}

} // namespace nodgate::terminal
