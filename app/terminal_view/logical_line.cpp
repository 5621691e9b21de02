#include "app/terminal_view/logical_line.h"

namespace nodgate {

std::pair<int, int> CellRange::columnsOf(terminal::LineNumber line) const {
    if (line < begin.line || line > end.line) {
        return {0, 0};
    }
    return {line == begin.line ? begin.col : 0, line == end.line ? end.col : terminal::maxCols};
}

LogicalLine::LogicalLine(const terminal::Screen& screen, terminal::LineNumber first,
                         terminal::LineNumber limit)
    : next(first) {
    for (bool more = true; more && next < limit; ++next) {
        const terminal::Line line = screen.line(next);
        for (int col = 0; col < line.size(); ++col) {
            const terminal::Cell& cell = line.cells[col];
            for (std::size_t i = 0; cell.width > 0 && i < cell.chars.size() && cell.chars[i] != 0; ++i) {
                text += cell.chars[i];
                cells.push_back({{next, col}, {next, col + cell.width}});
            }
        }
        more = line.wraps;
    }
}

} // namespace nodgate
