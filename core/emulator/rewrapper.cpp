#include "core/emulator/rewrapper.h"

#include <algorithm>

namespace nodgate::terminal {

void Rewrapper::add(const Line& line, int cursorCol) {
    // Padding at the end of a line is kept as far as it fits, but opens no row.
    int needed = line.size();
    while (!line.wraps && needed > std::max(cursorCol, 0) && line.cells[needed - 1].isSpace()) {
        --needed;
    }
    int col = 0;
    for (; col < line.size(); ++col) {
        if (m_row.size() + line.cells[col].width > m_cols) {
            if (col >= needed) {
                break;
            }
            endRow(true);
        }
        if (col == cursorCol) {
            m_cursor = {m_rowCount, m_row.size()};
        }
        m_row.cells.push_back(line.cells[col]);
    }
    if (cursorCol >= col) {
        m_cursor = {m_rowCount, std::min(m_row.size() + cursorCol - col, m_cols)};
    }
    m_cursorInRow = m_cursorInRow || cursorCol >= 0;
    if (!line.wraps) {
        endRow(false);
    }
}

void Rewrapper::finish() {
    if (!m_row.cells.empty() || m_cursorInRow) {
        endRow(true);
    }
}

void Rewrapper::endRow(bool wraps) {
    m_row.wraps = wraps;
    m_sink(m_row);
    m_row.cells.clear();
    m_cursorInRow = false;
    ++m_rowCount;
}

Scrollback rewrapped(const Scrollback& scrollback, int cols) {
    Scrollback result;
    Rewrapper rewrapper(cols, [&result](const Line& line) { result.push(encodeLine(line)); });
    for (LineNumber number = scrollback.begin(); number < scrollback.end(); ++number) {
        rewrapper.add(decodeLine(scrollback.at(number)));
    }
    rewrapper.finish();
    result.renumber(scrollback.end());
    return result;
}

} // namespace nodgate::terminal
