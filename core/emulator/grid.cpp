#include "core/emulator/grid.h"

#include "core/emulator/rewrapper.h"

#include <algorithm>
#include <numeric>
#include <utility>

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

} // namespace

bool Grid::contains(Position at) const {
    return at.row >= 0 && at.row < rows() && at.col >= 0 && at.col < m_cols;
}

const std::vector<Line>& Grid::lines() const {
    m_lines.resize(rows());
    m_lineStamps.resize(rows());
    for (int number = 0; number < rows(); ++number) {
        if (std::exchange(m_lineStamps[number], row(number).stamp()) != row(number).stamp()) {
            m_lines[number] = row(number).line();
        }
    }
    return m_lines;
}

void Grid::assign(std::vector<Line> lines, int cols) {
    m_cols = cols;
    m_rows.assign(lines.size(), {});
    m_order.resize(lines.size());
    std::iota(m_order.begin(), m_order.end(), 0);
    for (std::size_t number = 0; number < lines.size(); ++number) {
        if (lines[number] != Line{}) {
            m_rows[number].edit() = std::move(lines[number]);
        }
    }
}

void Grid::put(Position at, std::string_view text, const Style& style, const Link& link) {
    if (!contains(at) || std::ssize(text) > m_cols - at.col) {
        return;
    }
    if (LineWriter* writer = link == Link() ? rowAt(at.row).writerAt(at.col) : nullptr) {
        writer->add(text, style);
        return;
    }
    Line& line = rowAt(at.row).edit();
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
    if (LineWriter* writer = cell.link == Link() ? rowAt(at.row).writerAt(at.col) : nullptr) {
        writer->add(cell);
        return;
    }
    Line& line = rowAt(at.row).edit();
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

std::optional<std::pair<Position, Cell>> Grid::before(Position at) {
    if (!contains({at.row, at.col - 1}) || at.col > row(at.row).size()) {
        return std::nullopt;
    }
    const Line& line = rowAt(at.row).edit();
    at.col -= line.cells[at.col - 1].width == 0 ? 2 : 1;
    return std::pair{at, line.cells[at.col]};
}

void Grid::markWrapped(int row) {
    // A wide character that does not fit leaves the last column empty.
    if (contains({row, 0}) && rowAt(row).size() >= m_cols - 1) {
        rowAt(row).markWrapped();
    }
}

void Grid::erase(int row, int beginCol, int endCol, Color background) {
    endCol = std::min(endCol, m_cols);
    if (!contains({row, beginCol}) || endCol <= beginCol) {
        return;
    }
    if (beginCol == 0 && endCol == m_cols && background == Color{}) {
        rowAt(row).clear();
        return;
    }
    if (beginCol >= rowAt(row).size() && !rowAt(row).wraps() && background == Color{}) {
        return;
    }
    Line& line = rowAt(row).edit();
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
    Line& line = rowAt(at.row).edit();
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
            std::string spare;
            scrollback->push(rowAt(row).encoded(spare));
        }
        erase(row, 0, m_cols, background);
    }
    const auto first = m_order.begin();
    std::rotate(first + beginRow, first + (count > 0 ? beginRow + distance : leaving), first + endRow);
}

void Grid::crop(int rows, int cols) {
    std::vector<Line> cropped = lines();
    cropped.resize(rows);
    for (Line& line : cropped) {
        cutAt(line, cols);
        line.wraps = false;
    }
    assign(std::move(cropped), cols);
}

Position Grid::reflow(int rows, int cols, Position cursor, Scrollback& scrollback) {
    if (cols != m_cols) {
        scrollback = rewrapped(scrollback, cols);
    }
    std::vector<Line> old = lines();
    while (std::ssize(old) > cursor.row + 1 && old.back().isBlank()) {
        old.pop_back();
    }
    std::vector<Line> fresh;
    Rewrapper rewrapper(cols, [&fresh](const Line& line) { fresh.push_back(line); });
    for (int row = 0; row < std::ssize(old); ++row) {
        rewrapper.add(old[row], row == cursor.row ? cursor.col : -1);
    }
    rewrapper.finish();

    const int excess = std::max(static_cast<int>(fresh.size()) - rows, 0);
    for (int row = 0; row < excess; ++row) {
        scrollback.push(encodeLine(fresh[row]));
    }
    fresh.erase(fresh.begin(), fresh.begin() + excess);
    fresh.resize(rows);
    assign(std::move(fresh), cols);
    return {std::max(rewrapper.cursor().row - excess, 0), rewrapper.cursor().col};
}

} // namespace nodgate::terminal
