#pragma once

#include "app/terminal_view/logical_line.h"

namespace nodgate {

/// Selected text, held by line number so that it stays with its text while the screen scrolls.
class TerminalSelection {
public:
    enum class Unit { Character, Word, Line };

    /// A place under the pointer. `col` has a fraction.
    struct Point {
        terminal::LineNumber line = 0;
        double col = 0;
    };

    TerminalSelection() = default;
    TerminalSelection(const terminal::Screen& screen, Point at, Unit unit);

    TerminalSelection extendedTo(const terminal::Screen& screen, Point to) const;
    bool empty() const { return m_range.begin == m_range.end; }
    /// The first selected column of a line, and the one after the last.
    std::pair<int, int> columnsOf(terminal::LineNumber line) const { return m_range.columnsOf(line); }
    /// Wrapped lines are joined, and others lose their trailing spaces.
    std::string text(const terminal::Screen& screen) const;

    bool operator==(const TerminalSelection&) const = default;

private:
    using Edge = CellEdge;
    using Range = CellRange;

    Range unitAt(const terminal::Screen& screen, Point at) const;
    static Edge wordEdge(const terminal::Screen& screen, Edge from, int step);

    Unit m_unit = Unit::Character;
    Range m_anchor;
    Range m_range;
};

} // namespace nodgate
