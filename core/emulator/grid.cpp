#include "core/emulator/grid.h"

#include "core/emulator/rewrapper.h"

#include <algorithm>

namespace nodgate::terminal {
namespace {

Cell blankCell(Color background) {
    return {.style = {.background = background}};
}

/// Blanks a wide character that lies across the left edge of `col`.
void breakWideAt(Line& line, int col) {
    if (col < line.size() && line.cells[col].width == 0) {
        line.cells[col - 1] = line.cells[col] = blankCell(line.cells[col].style.background);
    }
}

void cutAt(Line& line, int col) {
    breakWideAt(line, col);
    line.cells.resize(std::min(line.size(), col));
}

void padTo(Line& line, int size) {
    if (line.size() < size) {
        line.cells.resize(size);
    }
}

/// std::rotate() swaps, which is three moves for each row at every line feed.
template <typename Row>
void rotate(std::vector<Row>& rows, int begin, int newFirst, int end) {
    const auto first = rows.begin();
    if (newFirst == begin + 1) {
        Row leaving = std::move(first[begin]);
        *std::move(first + newFirst, first + end, first + begin) = std::move(leaving);
    } else {
        std::rotate(first + begin, first + newFirst, first + end);
    }
}

} // namespace

bool Grid::contains(Position at) const {
    return at.row >= 0 && at.row < rows() && at.col >= 0 && at.col < m_cols;
}

Line& Grid::edit(int row) {
    thread_local std::uint64_t lastStamp = 0;
    m_stamps[row] = ++lastStamp;
    return m_lines[row];
}

void Grid::editAll() {
    m_stamps.resize(m_lines.size());
    for (int row = 0; row < rows(); ++row) {
        edit(row);
    }
}

void Grid::put(Position at, std::string_view text, const Style& style, const Link& link) {
    if (!contains(at) || std::ssize(text) > m_cols - at.col) {
        return;
    }
    Line& line = edit(at.row);
    breakWideAt(line, at.col);
    breakWideAt(line, at.col + static_cast<int>(text.size()));
    padTo(line, at.col);
    const Cell model{.style = style, .link = link};
    const std::size_t overwritten = std::min<std::size_t>(line.size() - at.col, text.size());
    std::fill_n(line.cells.begin() + at.col, overwritten, model);
    line.cells.insert(line.cells.end(), text.size() - overwritten, model);
    Cell* cell = line.cells.data() + at.col;
    for (const char byte : text) {
        (cell++)->chars[0] = static_cast<char32_t>(byte);
    }
}

void Grid::put(Position at, const Cell& cell) {
    if (!contains(at) || at.col + cell.width > m_cols) {
        return;
    }
    Line& line = edit(at.row);
    if (at.col == line.size() && cell.width == 1) {
        line.cells.push_back(cell);
        return;
    }
    breakWideAt(line, at.col);
    breakWideAt(line, at.col + cell.width);
    padTo(line, at.col + cell.width);
    line.cells[at.col] = cell;
    if (cell.width == 2) {
        line.cells[at.col + 1] = {.style = cell.style, .width = 0};
    }
}

std::optional<Position> Grid::before(Position at) const {
    if (!contains({at.row, at.col - 1}) || at.col > m_lines[at.row].size()) {
        return std::nullopt;
    }
    return Position{at.row, at.col - (m_lines[at.row].cells[at.col - 1].width == 0 ? 2 : 1)};
}

void Grid::markWrapped(int row) {
    // A wide character that does not fit leaves the last column empty.
    if (contains({row, 0}) && m_lines[row].size() >= m_cols - 1) {
        edit(row).wraps = true;
    }
}

void Grid::erase(int row, int beginCol, int endCol, Color background) {
    endCol = std::min(endCol, m_cols);
    if (!contains({row, beginCol}) || endCol <= beginCol) {
        return;
    }
    Line& line = edit(row);
    line.wraps = line.wraps && endCol < m_cols;
    if (endCol >= line.size() && background == Color{}) {
        cutAt(line, beginCol);
        return;
    }
    breakWideAt(line, beginCol);
    breakWideAt(line, endCol);
    padTo(line, endCol);
    std::fill(line.cells.begin() + beginCol, line.cells.begin() + endCol, blankCell(background));
}

void Grid::shift(Position at, int count, Color background) {
    if (!contains(at)) {
        return;
    }
    Line& line = edit(at.row);
    const int distance = std::min(std::abs(count), m_cols - at.col);
    breakWideAt(line, at.col);
    if (count < 0) {
        padTo(line, at.col);
        line.cells.insert(line.cells.begin() + at.col, distance, blankCell(background));
        cutAt(line, m_cols);
    } else {
        breakWideAt(line, at.col + distance);
        padTo(line, at.col + distance);
        line.cells.erase(line.cells.begin() + at.col, line.cells.begin() + at.col + distance);
        erase(at.row, m_cols - distance, m_cols, background);
    }
}

void Grid::scroll(int beginRow, int endRow, int count, Color background, Scrollback* scrollback) {
    if (beginRow < 0 || endRow > rows() || endRow <= beginRow) {
        return;
    }
    const int distance = std::min(std::abs(count), endRow - beginRow);
    const int leaving = count > 0 ? beginRow : endRow - distance;
    for (int row = leaving; row < leaving + distance; ++row) {
        if (scrollback != nullptr && count > 0 && beginRow == 0) {
            scrollback->push(encodeLine(m_lines[row]));
        }
        erase(row, 0, m_cols, background);
    }
    const int newFirst = count > 0 ? beginRow + distance : leaving;
    rotate(m_lines, beginRow, newFirst, endRow);
    rotate(m_stamps, beginRow, newFirst, endRow);
}

void Grid::crop(int rows, int cols) {
    m_lines.resize(rows);
    m_cols = cols;
    for (Line& line : m_lines) {
        cutAt(line, cols);
        line.wraps = false;
    }
    editAll();
}

Position Grid::reflow(int rows, int cols, Position cursor, Scrollback& scrollback) {
    if (cols != m_cols) {
        scrollback = rewrapped(scrollback, cols);
    }
    while (std::ssize(m_lines) > cursor.row + 1 && m_lines.back().isBlank()) {
        m_lines.pop_back();
    }
    std::vector<Line> lines;
    Rewrapper rewrapper(cols, [&lines](const Line& line) { lines.push_back(line); });
    for (int row = 0; row < std::ssize(m_lines); ++row) {
        rewrapper.add(m_lines[row], row == cursor.row ? cursor.col : -1);
    }
    rewrapper.finish();

    const int excess = std::max(static_cast<int>(lines.size()) - rows, 0);
    for (int row = 0; row < excess; ++row) {
        scrollback.push(encodeLine(lines[row]));
    }
    lines.erase(lines.begin(), lines.begin() + excess);
    lines.resize(rows);
    m_lines = std::move(lines);
    editAll();
    m_cols = cols;
    return {std::max(rewrapper.cursor().row - excess, 0), rewrapper.cursor().col};
}

} // namespace nodgate::terminal
