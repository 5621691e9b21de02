#include "app/terminal_view/selection.h"

#include <QChar>

#include <algorithm>
#include <cmath>

namespace nodgate {
namespace {

/// Paths and URLs count as one word.
bool isWordCell(const terminal::Line& line, int col) {
    if (col < 0 || col >= line.size()) {
        return false;
    }
    const char32_t character = line.cells[line.cells[col].width == 0 ? col - 1 : col].chars[0];
    return QChar::isLetterOrNumber(character) ||
           std::u32string_view(U"_-./~:@%+=?&#").find(character) != std::u32string_view::npos;
}

bool isRightHalf(const terminal::Line& line, int col) {
    return col >= 0 && col < line.size() && line.cells[col].width == 0;
}

} // namespace

TerminalSelection::TerminalSelection(const terminal::Screen& screen, Point at, Unit unit)
    : m_unit(unit), m_anchor(unitAt(screen, at)), m_range(m_anchor) {}

TerminalSelection TerminalSelection::extendedTo(const terminal::Screen& screen, Point to) const {
    const Range other = unitAt(screen, to);
    TerminalSelection result = *this;
    result.m_range = {std::min(m_anchor.begin, other.begin), std::max(m_anchor.end, other.end)};
    return result;
}

TerminalSelection::Range TerminalSelection::unitAt(const terminal::Screen& screen, Point at) const {
    const terminal::Line line = screen.line(at.line);
    if (m_unit == Unit::Line) {
        Range range{{at.line, 0}, {at.line, terminal::maxCols}};
        while (screen.line(range.begin.line - 1).wraps) {
            --range.begin.line;
        }
        while (screen.line(range.end.line).wraps) {
            ++range.end.line;
        }
        return range;
    }
    int col = static_cast<int>(at.col);
    if (m_unit == Unit::Character) {
        const int nearest = static_cast<int>(std::lround(at.col));
        col = isRightHalf(line, nearest) ? nearest + (at.col < nearest ? -1 : 1) : nearest;
        return {{at.line, col}, {at.line, col}};
    }
    if (isWordCell(line, col)) {
        return {wordEdge(screen, {at.line, col}, -1), wordEdge(screen, {at.line, col}, 1)};
    }
    col -= isRightHalf(line, col) ? 1 : 0;
    return {{at.line, col}, {at.line, col + (isRightHalf(line, col + 1) ? 2 : 1)}};
}

/// Where the word ends in the direction `step`, following it over wrapped lines.
TerminalSelection::Edge TerminalSelection::wordEdge(const terminal::Screen& screen, Edge from, int step) {
    terminal::Line line = screen.line(from.line);
    for (;;) {
        while (isWordCell(line, step > 0 ? from.col : from.col - 1)) {
            from.col += step;
        }
        terminal::Line next = screen.line(from.line + step);
        const bool joined = step > 0 ? from.col == line.size() && line.wraps : from.col == 0 && next.wraps;
        if (!joined || !isWordCell(next, step > 0 ? 0 : next.size() - 1)) {
            return from;
        }
        line = std::move(next);
        from = {from.line + step, step > 0 ? 0 : line.size()};
    }
}

std::string TerminalSelection::text(const terminal::Screen& screen) const {
    std::string out;
    const terminal::LineNumber last = std::min(m_range.end.line, screen.endLine() - 1);
    for (auto number = std::max(m_range.begin.line, screen.firstLine()); number <= last; ++number) {
        const terminal::Line line = screen.line(number);
        const auto [begin, end] = columnsOf(number);
        out += line.text(begin, end);
        if (!line.wraps && end >= line.size()) {
            out.erase(out.find_last_not_of(' ') + 1);
            out += number < last ? "\n" : "";
        }
    }
    return out;
}

} // namespace nodgate
