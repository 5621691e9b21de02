#pragma once

#include "core/terminal/line.h"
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
    Grid(int rows, int cols) : m_lines(rows), m_stamps(rows), m_cols(cols) {}

    const std::vector<Line>& lines() const { return m_lines; }
    /// A number for each row. Two rows that have the same, in any grid and at any time, are equal.
    const std::vector<std::uint64_t>& stamps() const { return m_stamps; }
    int rows() const { return static_cast<int>(m_lines.size()); }
    int cols() const { return m_cols; }

    void put(Position at, const Cell& cell);
    /// Printable ASCII, a character a cell.
    void put(Position at, std::string_view text, const Style& style, const Link& link);
    /// Where the character that ends at the left edge of `at` begins, if there is one.
    std::optional<Position> before(Position at) const;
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
    Line& edit(int row);
    void editAll();

    std::vector<Line> m_lines;
    std::vector<std::uint64_t> m_stamps;
    int m_cols;
};

} // namespace nodgate::terminal
