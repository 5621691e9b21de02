#pragma once

#include "core/emulator/row.h"
#include "core/terminal/scrollback.h"

#include <optional>

namespace nodgate::terminal {

struct Position {
    int row = 0;
    int col = 0;
};

/// The cells of one screen. It stands in for libvterm's screen layer, which reads out of bounds or
/// aborts when it rewraps some screens, and cannot rewrap scrollback.
/// Anything outside the grid is ignored, and no edit leaves half of a wide character.
class Grid {
public:
    Grid(int rows, int cols) { crop(rows, cols); }

    const Row& row(int number) const { return m_rows[m_order[number]]; }
    /// A copy of all cells, which each call brings up to date.
    const std::vector<Line>& lines() const;
    int rows() const { return static_cast<int>(m_order.size()); }
    int cols() const { return m_cols; }

    void put(Position at, const Cell& cell);
    /// Printable ASCII, a character a cell.
    void put(Position at, std::string_view text, const Style& style, const Link& link);
    /// The character that ends at the left edge of `at`, and where it begins, if there is one.
    std::optional<std::pair<Position, Cell>> before(Position at);
    /// Notes that the text of `row` goes on in the next, provided that it reaches the edge.
    void markWrapped(int row);
    void erase(int row, int beginCol, int endCol, Color background);
    /// Moves the cells from `at` onwards to the left, or to the right for a negative count.
    void shift(Position at, int count, Color background);
    /// Moves rows up, or down for a negative count. Rows that leave at the top go to `scrollback`
    /// where there is one.
    void scroll(int beginRow, int endRow, int count, Color background, Scrollback* scrollback);

    /// Changes the size by cutting or padding.
    void crop(int rows, int cols);
    /// Changes the size by rewrapping, `scrollback` too, and returns where the cursor lands.
    /// No line comes back from the scrollback, so the top row's number never falls.
    Position reflow(int rows, int cols, Position cursor, Scrollback& scrollback);

private:
    bool contains(Position at) const;
    Row& rowAt(int number) { return m_rows[m_order[number]]; }
    void assign(std::vector<Line> lines, int cols);

    std::vector<Row> m_rows;
    std::vector<std::uint16_t> m_order; ///< Indexes of m_rows, from the top down. A scroll moves only these.
    int m_cols = 0;
    mutable std::vector<Line> m_lines;
    mutable std::vector<std::uint64_t> m_lineStamps;
};

} // namespace nodgate::terminal
