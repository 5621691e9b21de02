#pragma once

#include "core/terminal/screen.h"

#include <compare>

namespace nodgate {

/// The left edge of a cell.
struct CellEdge {
    terminal::LineNumber line = 0;
    int col = 0;
    std::strong_ordering operator<=>(const CellEdge&) const = default;
};

/// Cells in reading order.
struct CellRange {
    CellEdge begin;
    CellEdge end;

    /// Its first column in a line, and the one after its last.
    std::pair<int, int> columnsOf(terminal::LineNumber line) const;
    bool operator==(const CellRange&) const = default;
};

/// A row and those that it wraps into, as one text.
struct LogicalLine {
    /// Reads from `first`, and no further than the row before `limit`.
    LogicalLine(const terminal::Screen& screen, terminal::LineNumber first, terminal::LineNumber limit);

    /// The cells of `size` characters, of which there must be at least one.
    CellRange rangeOf(std::size_t from, std::size_t size) const {
        return {cells[from].begin, cells[from + size - 1].end};
    }

    std::u32string text;
    std::vector<CellRange> cells; ///< One for each character.
    terminal::LineNumber next;    ///< The row after its last.
};

} // namespace nodgate
